import { batches } from '../../common/batches.ts';
import type { Sparing } from '../../shared/decisions.ts';
import { misuse } from '../../shared/errors.ts';
import type { Copy, Photo } from '../../shared/photo.ts';
import { DAY, takeReading, timeAgo, withReading } from './clock.ts';
import type { Decoder, LendDecoder, StoredFiles } from './examine.ts';
import { photoPages } from './feed.ts';
import { PURGED_AT_ONCE, purge } from './purge.ts';
import { borrow, reread } from './read.ts';
import type { Policy, VersionRecord } from './records.ts';
import { sweep } from './sweep.ts';
import { guardTrash } from './trash-guard.ts';
import {
  expiryOf,
  present,
  publish,
  requirePhotoOf,
  transact,
  versionOf,
  type Workspace,
} from './workspace.ts';

export const MAX_RETENTION_DAYS = 36_500;

export async function retention(workspace: Workspace): Promise<number | null> {
  return (await workspace.metadata.read((records) => records.policy())).retentionDays;
}

export async function setRetention(workspace: Workspace, days: number | null): Promise<void> {
  if (days !== null && !(Number.isInteger(days) && days >= 0 && days <= MAX_RETENTION_DAYS)) {
    throw misuse(
      `The trash cannot keep things for ${days} days.`,
      `Choose a whole number from 0 to ${MAX_RETENTION_DAYS}.`,
    );
  }
  const trashed = await workspace.metadata.write(async (transaction) => {
    await transaction.setPolicy({ retentionDays: days });
    // Only a change reaches the log.
    await transaction.advance(workspace.sources.newId());
    return transaction.trashedBy(Number.MAX_SAFE_INTEGER);
  });
  // Their expiry dates have changed, which clients learn only from the feed.
  for (const batch of batches(trashed, PURGED_AT_ONCE)) {
    await transact(workspace, async (transaction) => {
      for (const versionId of batch) {
        const photo = await transaction.photoOf(versionId);
        if (photo) await publish(workspace, transaction, photo);
      }
    });
  }
}

/** The versions that have been in the trash for as long as it keeps things, and are not pinned. */
async function expired(workspace: Workspace): Promise<string[]> {
  const now = workspace.sources.now();
  const clock = await workspace.metadata.read((records) => records.clock());
  if (withReading(clock, now) !== clock) {
    await workspace.metadata.write((transaction) => takeReading(transaction, now));
  }
  return workspace.metadata.read(async (records) => {
    const { retentionDays } = await records.policy();
    if (retentionDays === null) return [];
    const unpinned: string[] = [];
    for (const id of await records.trashedBy(timeAgo(clock, now, retentionDays * DAY))) {
      if (versionOf(await requirePhotoOf(records, id), id).pins.length === 0) unpinned.push(id);
    }
    return unpinned;
  });
}

/** What expiry left in the trash. */
export type Overdue = Sparing & { album: string; name: string };

export async function cleanUp(workspace: Workspace, lendDecoder: LendDecoder): Promise<Overdue[]> {
  // A database that is behind its log may list bytes in use as expired or staged.
  await workspace.metadata.reconcile();
  const now = workspace.sources.now();
  const isDue = (version: VersionRecord, policy: Policy): boolean =>
    (expiryOf(version, policy) ?? Infinity) <= now;
  const due = new Set(await expired(workspace));
  const overdue: Overdue[] = [];
  if (due.size > 0) {
    const copies = await allCopies(workspace);
    const spared = await lendDecoder((decoder) => guardTrash(storedFilesOf(workspace, decoder), copies, due));
    for (const { photo, version } of copies) {
      const sparing = spared.get(version.id);
      if (sparing) overdue.push({ album: photo.album, name: photo.name, ...sparing });
    }
    await purge(workspace, [...due.difference(spared)], isDue);
  }
  await sweep(workspace);
  return overdue;
}

async function allCopies(workspace: Workspace): Promise<Copy[]> {
  const policy = await workspace.metadata.read((records) => records.policy());
  const photos = new Map<string, Photo>();
  for await (const page of photoPages(workspace))
    for (const photo of page) photos.set(photo.id, present(photo, policy));
  return [...photos.values()].flatMap((photo) => photo.versions.map((version) => ({ photo, version })));
}

function storedFilesOf(workspace: Workspace, decoder: Decoder): StoredFiles {
  return {
    decoder,
    borrow: ({ id }, use) => borrow(workspace, id, use),
    async borrowWhole({ id }, use) {
      await reread(workspace, id);
      return borrow(workspace, id, use);
    },
    identityOf: async ({ sha256 }) => sha256,
  };
}
