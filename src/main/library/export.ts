import { rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import pLimit from 'p-limit';
import { flushFolder, holds, moveToFreeName, setMtime, statIfPresent } from '../../common/files.ts';
import { makeFolder } from '../../common/make-folder.ts';
import { codeOf, isDiskFull } from '../../common/system-errors.ts';
import { levelsOf } from '../../shared/album-path.ts';
import { AlbumenError, explain, hasCode } from '../../shared/errors.ts';
import {
  agreesWith,
  albumsOf,
  entriesOf,
  headOf,
  isLive,
  type Photo,
  type Version,
} from '../../shared/photo.ts';
import { sidecarNameBeside } from '../../shared/sidecars.ts';
import { requireOutsideArchives } from '../../store/archive/apart.ts';
import { damage } from '../../store/core/read.ts';
import { claimAlbumFolder, claimName, diskName } from '../../store/disk/names.ts';
import type { Catalogue } from '../sync/catalogue.ts';
import { digesting, identityOf } from '../sync/digest.ts';
import type { LibraryContent } from '../sync/library.ts';

export interface Exported {
  /** Counts the photos that an earlier export had already written. */
  exported: number;
  /** A photo has one for each album that it is in. */
  files: number;
  /** The files written beside them. Absent if there is none. */
  sidecars?: number;
  size: number;
  failed: { album: string; name: string; reason: string }[];
  /** What went wrong with the folder. Every photo that it kept from being written is in `failed`. */
  stopped?: AlbumenError;
}

const FILES_AT_ONCE = 4;

/**
 * Writes each photo's head version to `dir/<album path>/<name>`, once for each of its albums. A different file
 * of that name stays, and the photo gets a numbered name beside it. `albums` get a folder in any case.
 * Sidecars go beside their photo, named after the file that it became.
 * The export stops only for what would fail every photo: a library that goes away,
 * or a folder that is gone, full or read-only. It also stops if `onProgress` throws.
 */
export async function exportPhotos(
  library: LibraryContent,
  photos: Photo[],
  dir: string,
  onProgress?: (done: number, total: number) => void,
  albums: readonly string[] = [],
  catalogue?: Pick<Catalogue, 'sidecarsOf'>,
): Promise<Exported> {
  await requireOutsideArchives(library.location, dir);
  try {
    makeFolder(dir);
  } catch (cause) {
    const advice = 'Choose a folder that you may write to.';
    throw new AlbumenError('misuse', `Cannot export to ${dir} (${explain(cause)}).`, advice, { cause });
  }
  const { dev } = await stat(dir);
  const result: Exported = { exported: 0, files: 0, size: 0, failed: [] };
  const folders = new Set<string>();
  const written = new Set<string>();
  const paths = new Set<string>();
  let tried = 0;
  let fatal: unknown;
  let stopped: AlbumenError | undefined;

  /** After an unmount the path leads to the mount point's own disk, which must not be written to. */
  async function errorIfGone(): Promise<AlbumenError | undefined> {
    if ((await stat(dir).catch(() => undefined))?.dev === dev) return undefined;
    return stoppedBy(`${dir} is no longer there.`, 'Connect its disk');
  }

  async function folderFailure(error: unknown): Promise<AlbumenError | undefined> {
    if (codeOf(error) === 'EROFS') return stoppedBy(`The disk that holds ${dir} is read-only.`, 'Unlock it');
    if (isDiskFull(error)) return stoppedBy(`The disk that holds ${dir} is full.`, 'Make room on it');
    return errorIfGone();
  }

  async function folderOf(album: string): Promise<string> {
    const folder = await claimAlbumFolder(dir, album);
    let made = folder;
    for (const _ of levelsOf(album)) {
      folders.add(made);
      made = dirname(made);
    }
    return folder;
  }

  async function exportOne(photo: Photo): Promise<void> {
    const version = headOf(photo);
    const folder = await folderOf(photo.album);
    const path = await claimName(
      folder,
      photo.name,
      async (candidate) => !paths.has(candidate) && put(version, candidate),
    );
    paths.add(path);
    result.exported = written.add(photo.id).size;
    result.files++;
    result.size += version.size;
    for (const sidecar of catalogue?.sidecarsOf(photo.id).filter(isLive) ?? []) {
      await exportSidecar(sidecar, path).catch(async (error: unknown) => {
        result.failed.push({ album: photo.album, name: sidecar.name, reason: explain(await note(error)) });
      });
    }
  }

  /** Where its name is taken it gets the photo's whole name, since `a (2).xmp` would be another photo's. */
  async function exportSidecar(sidecar: Photo, photoPath: string): Promise<void> {
    const [folder, photoName, version] = [dirname(photoPath), basename(photoPath), headOf(sidecar)];
    const usual = join(folder, diskName(sidecarNameBeside(photoName, sidecar.name)));
    if (!(await put(version, usual)))
      await claimName(folder, photoName + extname(sidecar.name), (candidate) => put(version, candidate));
    result.sidecars = (result.sidecars ?? 0) + 1;
  }

  /** False if another file has the path. */
  async function put(version: Version, path: string): Promise<boolean> {
    if (!(await statIfPresent(path))) return writeVersion(library, version, dirname(path), path);
    return holds(path, { ...version, sha256: await identityOf(library, version) });
  }

  /** Stops the export if the error would fail every file. Resolves with what to report. */
  async function note(error: unknown): Promise<unknown> {
    if (hasCode(error, 'library-unavailable')) fatal = error;
    const failure = await folderFailure(error);
    stopped ??= failure;
    return failure ?? error;
  }

  /** Resolves with the error if the photo was not written. */
  async function tryOne(photo: Photo): Promise<unknown> {
    const gone = await errorIfGone();
    stopped ??= gone;
    if (stopped) return stopped;
    return exportOne(photo).catch(note);
  }

  const entries = photos.flatMap((photo) =>
    albumsOf(photo).length > 1 ? entriesOf(photo).map((entry) => ({ ...photo, ...entry })) : photo,
  );
  // Photos of the same name are written in order, so that a second run gives each the same file.
  const namesakes = Map.groupBy(entries, ({ album, name }) => `${album}/${name}`.toLowerCase());
  await pLimit(FILES_AT_ONCE).map(namesakes.values(), async (group) => {
    for (const photo of group) {
      if (fatal) return;
      const error = await tryOne(photo);
      if (error) result.failed.push({ album: photo.album, name: photo.name, reason: explain(error) });
      try {
        onProgress?.(++tried, entries.length);
      } catch (cancelled) {
        fatal = cancelled;
      }
    }
  });
  if (fatal) throw fatal;
  const gone = await errorIfGone();
  for (const album of gone || stopped ? [] : albums)
    await folderOf(album).catch((error) => result.failed.push({ album, name: '', reason: explain(error) }));
  if (!gone) for (const folder of [...folders, dir]) await flushFolder(folder);
  stopped ??= gone;
  return stopped ? { ...result, stopped } : result;
}

function stoppedBy(cause: string, remedy: string): AlbumenError {
  const advice = `${remedy}, and export again: what was already written is not written twice.`;
  return new AlbumenError('file-unavailable', `The export stopped. ${cause}`, advice);
}

/** The file appears whole and verified or not at all. False if the name was taken meanwhile. */
async function writeVersion(
  library: LibraryContent,
  version: Version,
  folder: string,
  path: string,
): Promise<boolean> {
  async function* verified(): AsyncIterable<Uint8Array> {
    const { bytes, sha256 } = digesting(library.read(version.id));
    yield* bytes;
    if (!agreesWith(version, sha256())) throw damage('does not match its checksum');
  }

  // The name is the same on every run, so a second run clears what a killed one left.
  const temporary = join(folder, diskName(`.albumen-${version.id}.tmp`));
  await rm(temporary, { force: true });
  try {
    await writeFile(temporary, verified(), { flag: 'wx', flush: true });
    await setMtime(temporary, version.mtime);
    return await moveToFreeName(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
