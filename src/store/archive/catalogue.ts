import { editTimeOf } from '../../media/capture-time.ts';
import type { ScanTally, Skip } from '../../shared/archives.ts';
import { join } from '../core/entries.ts';
import type { PhotoRecord } from '../core/records.ts';
import { addVersion, newPhoto, promote, setDamaged } from '../core/rules.ts';
import type { Transaction } from '../core/stores.ts';
import { publish, versionOf } from '../core/workspace.ts';
import type { FileRow } from './inventory.ts';
import { type Archive, knownArchives, locationOf, type Parts } from './parts.ts';
import {
  type Hashed,
  type Holder,
  holdersOf,
  isUnrelated,
  placeOf,
  standsFor,
  versionFor,
} from './photos.ts';
import { isAsHashed } from './presence.ts';
import type { Examined } from './reading.ts';

/** One scan of one archive. */
export interface Scan extends Parts {
  archive: Archive;
  tally: ScanTally;
  /** By content that the library knew: how many new paths have it. With a departure, one of them is a move. */
  appeared: Map<string, number>;
  /** A file that changed this shortly before it was hashed can change again without showing it. */
  settlingMs: number;
}

/** Records what these files turned out to hold: first in the library, so that a crash only has them read again. */
export async function catalogue(scan: Scan, rows: FileRow[], examined: Examined[]): Promise<void> {
  const { workspace } = scan;
  const inventory = scan.inventory();
  const files = rows.map((row, at) => ({ row, found: examined[at] ?? 'unreadable' }));
  const shared = new Set<FileRow>();
  for (const { row, found } of files) {
    const isChanged = typeof found === 'object' && row.sha256 !== null && row.sha256 !== found.sha256;
    if (isChanged && (await isElsewhere(scan, row))) shared.add(row);
  }

  const outcomes = await workspace.metadata.write(async (transaction) => {
    const all: Outcome[] = [];
    for (const { row, found } of files)
      all.push(
        typeof found === 'string' ? found : await record(scan, transaction, row, found, shared.has(row)),
      );
    return all;
  });
  workspace.follower?.notify();

  const hashedAt = Math.floor(workspace.sources.now());
  inventory.transaction(() => {
    for (const [at, { row, found }] of files.entries()) {
      const outcome = outcomes[at] as Outcome;
      if (typeof found === 'string') {
        inventory.putFile({ ...row, skip: row.skip === 'altered' ? row.skip : found });
        continue;
      }
      const { size, mtime } = found;
      const skip = outcome === 'altered' || outcome === 'empty' || outcome === 'preview' ? outcome : null;
      const sha256 = skip ? null : found.sha256;
      const ctime = Math.abs(Date.now() - found.ctime) < scan.settlingMs ? 0 : found.ctime;
      if (ctime === 0) inventory.forgetSignature(row);
      inventory.putFile({ ...row, size, mtime, ctime, sha256, hashedAt, skip, due: 0 });
      if (row.sha256 !== null && row.sha256 !== sha256) {
        const kind = skip === 'altered' ? 'altered' : 'vanished';
        inventory.putDeparture({ ...row, sha256: row.sha256, kind, isLoss: 0 });
      }
      count(scan, found, outcome);
    }
  });
}

type Outcome = 'same' | 'added' | 'duplicate' | 'edited' | Skip;

function count({ tally, appeared }: Scan, { size, sha256 }: Hashed, outcome: Outcome): void {
  tally.read.count++;
  tally.read.size += size;
  if (outcome === 'added' || outcome === 'edited') tally[outcome]++;
  if (outcome !== 'duplicate') return;
  tally.duplicates++;
  appeared.set(sha256, (appeared.get(sha256) ?? 0) + 1);
}

/** Whether another file still has what this one had. */
async function isElsewhere(scan: Scan, row: FileRow): Promise<boolean> {
  const archives = knownArchives(scan);
  for (const other of scan.inventory().filesWith(row.sha256 ?? '')) {
    const archive = archives.get(other.archive);
    if (!archive || (other.archive === row.archive && other.folder === row.folder && other.name === row.name))
      continue;
    if (isAsHashed((await scan.disk.stat([locationOf(archive, other)]))[0], other)) return true;
  }
  return false;
}

async function record(
  { workspace, archive }: Scan,
  transaction: Transaction,
  row: FileRow,
  file: Hashed,
  isShared: boolean,
): Promise<Outcome> {
  const save = async (after: PhotoRecord, before?: PhotoRecord): Promise<void> => {
    if (after !== before) await publish(workspace, transaction, after);
  };
  const place = placeOf(archive, row);
  const isSame = row.sha256 === file.sha256;
  const [base] = row.sha256 === null || isSame ? [] : await holdersOf(transaction, row.sha256);
  const holders = await holdersOf(transaction, file.sha256);
  const known = holders.find(standsFor);
  if (!known && !isSame && isDamage(row, file, base)) return 'altered';
  if (file.size === 0) return 'empty';
  if (file.facts.marking) return 'preview';

  if (known) {
    const { id, archived, state } = known.version;
    let photo = archived ? setDamaged(known.photo, id, false) : known.photo;
    const isUndone = state === 'previous' && !isShared && base?.version.id === photo.versionId;
    if (isUndone) photo = promote(photo, id, photo.versionId);
    if (!isSame && versionOf(photo, id).state === 'current') photo = join(photo, place.album, place.name);
    await save(photo, known.photo);
    return isSame ? 'same' : isUndone ? 'edited' : 'duplicate';
  }
  // Its photo has been deleted in the library since the file was catalogued.
  if (isSame && holders.some(({ version }) => version.trashReason !== 'withdrawn')) return 'same';

  const version = versionFor(workspace, archive, place.name, file);
  if (base?.version.state === 'current' && !isShared && !isUnrelated(base.version, file)) {
    const { id, takenAt, takenOffset } = base.version;
    await save(
      addVersion(base.photo, {
        ...version,
        ...(editTimeOf(file.facts) ?? { takenAt, takenOffset }),
        baseId: id,
      }),
    );
    return 'edited';
  }
  await save(newPhoto(workspace.sources.newId(), place, version));
  return 'added';
}

/** Other bytes under the same size and mtime, or a picture that has become none. */
function isDamage(row: FileRow, file: Hashed, base: Holder | undefined): boolean {
  if (row.sha256 === null && row.skip !== 'altered') return false;
  if (isAsHashed(file, row) || file.size === 0) return true;
  return typeof base?.version.width === 'number' && file.facts.width === null;
}
