import { mediaKindOf } from '../../../shared/media-kind.ts';
import { BadAnswer, badAnswer, FOLDER_FORMAT, OVER_4_GB, PROPERTY, ROOT } from './codes.ts';
import {
  type ObjectInfo,
  parseIds,
  parseObjectInfo,
  parsePropertyList,
  parseSize,
  parseText,
  parseTime,
} from './datasets.ts';
import type { Session } from './session.ts';

/** A file or a folder. */
export interface Entry extends ObjectInfo {
  handle: number;
  /** Why it cannot be read. */
  problem?: string;
}

export interface Children {
  entries: Entry[];
  /** Set if the folder holds something more, of which not even the name is known. */
  gap?: BadAnswer;
}

/** Asking for a whole folder's properties takes five requests. */
const FEW = 8;
const MOST_CHILDREN = 500_000;
/** A device that fails this often in one folder is not asked about the rest. */
const MOST_FAILURES = 100;

export async function describe(session: Session, handle: number): Promise<Entry> {
  const entry: Entry = { ...parseObjectInfo(await session.call('getObjectInfo', handle)), handle };
  // Some devices cut a size down to its lower 32 bits, and do not say so.
  const mayBeLarge = entry.size === null || mediaKindOf(entry.name) === 'video';
  if (!entry.isFolder && mayBeLarge && session.supports('getObjectPropValue')) {
    const size = await session
      .call('getObjectPropValue', handle, PROPERTY.size)
      .then(parseSize)
      .catch(badAnswer);
    if (typeof size === 'number' && size >= OVER_4_GB) entry.size = size;
  }
  return entry;
}

export async function childrenOf(session: Session, storage: number, parent: number): Promise<Children> {
  const listHandles = async (): Promise<number[]> =>
    parseIds(await session.call('getObjectHandles', storage, 0, parent));
  const handles = await listHandles();
  if (handles.length > MOST_CHILDREN) throw new BadAnswer(`the device lists ${handles.length} files in it`);
  const inBulk = handles.length > FEW && parent !== ROOT && session.supports('getObjectPropList');
  const known = inBulk ? await describeAll(session, parent, handles).catch(badAnswer) : undefined;

  const entries: Entry[] = [];
  const failures = new Map<number, BadAnswer>();
  for (const handle of handles) {
    const entry =
      (known instanceof Map && known.get(handle)) || (await describe(session, handle).catch(badAnswer));
    if (!(entry instanceof BadAnswer)) entries.push(entry);
    else if (failures.set(handle, entry).size > MOST_FAILURES) return { entries, gap: entry };
  }

  let gap: BadAnswer | undefined;
  // One that is no longer listed was deleted meanwhile.
  for (const handle of failures.size > 0 ? await listHandles() : []) {
    const failure = failures.get(handle);
    if (!failure) continue;
    const name = await nameOf(session, handle);
    const problem = `It cannot be read: ${failure.message}.`;
    if (name) entries.push({ handle, storage, parent, name, isFolder: false, size: null, mtime: 0, problem });
    else gap = failure;
  }
  return { entries, gap };
}

/** Of a file that has no ObjectInfo. Nothing for what may be a folder, since its files are then unknown. */
async function nameOf(session: Session, handle: number): Promise<string | undefined> {
  if (!session.supports('getObjectPropValue')) return undefined;
  try {
    const format = await session.call('getObjectPropValue', handle, PROPERTY.format);
    if (format.length !== 2 || format.readUInt16LE() === FOLDER_FORMAT) return undefined;
    return parseText(await session.call('getObjectPropValue', handle, PROPERTY.name));
  } catch (error) {
    badAnswer(error);
    return undefined;
  }
}

/**
 * A folder's entries, a property at a time: asked for all at once, Android queries its gallery for each file.
 * Many devices get these lists wrong, so they count only if a file's own ObjectInfo agrees.
 */
async function describeAll(session: Session, parent: number, handles: number[]): Promise<Map<number, Entry>> {
  const column = async (property: number): Promise<Map<number, number | string>> =>
    parsePropertyList(await session.call('getObjectPropList', parent, 0, property, 0, 1), property);
  const names = await column(PROPERTY.name);
  if (!handles.some((handle) => names.has(handle))) return new Map();
  const formats = await column(PROPERTY.format);
  const sizes = await column(PROPERTY.size);
  const times = await column(PROPERTY.modified);

  const entries = new Map<number, Entry>();
  let sample: Entry | undefined;
  for (const handle of handles) {
    const [name, format, size] = [names.get(handle), formats.get(handle), sizes.get(handle)];
    const mtime = parseTime(String(times.get(handle)));
    if (typeof name !== 'string' || typeof format !== 'number' || mtime === undefined) continue;
    if (typeof size !== 'number' || !Number.isSafeInteger(size)) continue;
    const isFolder = format === FOLDER_FORMAT;
    if (!sample && !isFolder) {
      sample = await describe(session, handle);
      if (sample.name !== name || sample.size !== size || sample.mtime !== mtime) return new Map();
    }
    if (sample) entries.set(handle, { ...sample, handle, name, isFolder, size, mtime });
  }
  return entries;
}
