import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import pMap from 'p-map';
import { ownerFinder } from '../../shared/sidecars.ts';
import { commitUpload, receipt } from '../core/commit.ts';
import { writeObject } from '../core/objects.ts';
import type { PhotoRecord } from '../core/records.ts';
import { firstOperationOf, isStored, sidecarCommit } from '../core/sidecars.ts';
import { present } from '../core/workspace.ts';
import type { Scan } from './catalogue.ts';
import type { FileRow } from './inventory.ts';
import { locationOf } from './parts.ts';
import { holdersOf, nameOf, standsFor } from './photos.ts';
import { isSame } from './reading.ts';

/** Enough for their commits to share flushes. */
const AT_ONCE = 32;
const LARGEST = 64 * 1024 * 1024;

/**
 * Copies new and changed sidecars into the library: they are small, and editors save over them. One that has no
 * photo, or cannot be read, stays listed as not covered, and the next scan tries it again.
 */
export async function storeSidecars(scan: Scan, signal?: AbortSignal): Promise<void> {
  const { workspace, archive } = scan;
  for (const folder of scan.inventory().foldersWithSidecars(archive.key)) {
    signal?.throwIfAborted();
    const rows = scan.inventory().filesIn(archive.key, folder);
    const ownerOf = ownerFinder(
      rows.filter(({ sha256 }) => sha256 !== null),
      ({ name }) => name,
    );
    const sidecars = rows.filter(({ skip, size }) => skip === 'sidecar' && size <= LARGEST);
    // Identical photos are one, so their sidecars take turns, the newest last.
    const byOwner = Map.groupBy(
      sidecars.sort((a, b) => a.mtime - b.mtime),
      ({ name }) => ownerOf(name)?.sha256,
    );
    const storeAll = async ([sha256, its]: [string | null | undefined, FileRow[]]): Promise<void> => {
      const holders = sha256 ? await workspace.metadata.read((records) => holdersOf(records, sha256)) : [];
      const owner = holders.find(standsFor);
      if (owner) for (const row of its) await store(scan, owner.photo, row);
    };
    await pMap(byOwner, storeAll, { concurrency: AT_ONCE });
  }
}

async function store(scan: Scan, record: PhotoRecord, row: FileRow): Promise<void> {
  const { workspace, archive, disk } = scan;
  const path = locationOf(archive, row);
  const bytes = await buffer(disk.read(path, 0, row.size)).catch(() => null);
  const [now] = await disk.stat([path]);
  if (bytes?.length !== row.size || typeof now !== 'object' || !isSame(now, row)) return;

  const file = {
    name: row.name.normalize(),
    sha256: hash('sha256', bytes),
    mtime: Math.floor(row.mtime / 1000),
  };
  const stored = (await receipt(workspace, firstOperationOf(record.id, file.name)))?.photo;
  if (!isStored(stored, file)) {
    const owner = present(record, await workspace.metadata.read((records) => records.policy()));
    const by = { operationId: workspace.sources.newId(), source: nameOf(archive) };
    const upload = await writeObject(workspace, Readable.from([bytes]), bytes.length);
    const { checksum } = await commitUpload(workspace, upload, sidecarCommit(owner, stored, file, by));
    if (checksum !== file.sha256) return;
  }
  const isSettled = Math.abs(Date.now() - row.ctime) >= scan.settlingMs;
  if (!isSettled) scan.inventory().forgetSignature(row);
  scan.inventory().putFile({ ...row, skip: null, ctime: isSettled ? row.ctime : 0 });
}
