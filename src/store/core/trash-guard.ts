import pMap from 'p-map';
import { memoize } from '../../common/memoize.ts';
import type { Sparing } from '../../shared/decisions.ts';
import { type Copy, isDeleted } from '../../shared/photo.ts';
import { examine, placeOf, type StoredFiles, unreadable } from './examine.ts';
import { suspects } from './suspects.ts';

const AT_ONCE = 4;

/**
 * Which of these trashed versions must not be purged, and why, by version id. Emptying, deleting for good and
 * expiry all ask it. `copies` is every version in the library. Pins are left to the purge itself.
 */
export async function guardTrash(
  files: StoredFiles,
  copies: readonly Copy[],
  versionIds: ReadonlySet<string>,
): Promise<Map<string, Sparing>> {
  const asked = copies.filter(
    ({ version: { id, state, pins, trash } }) =>
      versionIds.has(id) && state === 'trashed' && pins.length === 0 && trash?.reason !== 'mismatched',
  );
  const kept = copies.filter(({ version }) => !isDeleted(version));
  const byContent = Map.groupBy(kept, ({ version }) => version.sha256);
  const byId = new Map(kept.map((copy) => [copy.version.id, copy]));
  const spared = new Map<string, Sparing>();
  const originals: Copy[] = [];

  /** Resolves with the trouble, if there is any. */
  const readBack = memoize(
    (copy: Copy): Promise<Sparing | undefined> =>
      files
        .borrowWhole(copy.version, async () => undefined)
        .catch((error: unknown) => unreadable(`${placeOf(copy)}, which is kept in its place,`, error)),
  );

  /** A record is not a file: the trash may hold the last whole bytes of a photo that is still live. */
  async function checkSurvivors(copy: Copy): Promise<void> {
    let trouble: Sparing | undefined;
    for (const duplicate of byContent.get(copy.version.sha256) ?? []) {
      trouble = await readBack(duplicate);
      if (!trouble) return;
    }
    const head = byId.get(copy.photo.versionId);
    trouble ??= head && (await readBack(head));
    if (trouble) spared.set(copy.version.id, trouble);
    else originals.push(copy);
  }

  async function checkSuspect([live, related]: [Copy, Copy[]]): Promise<void> {
    for (const { original, kind, evidence } of await examine(files, live, related)) {
      const { id, damaged } = original.version;
      // Repair cannot put a damaged original back, and "displaced" takes precedence over "unchecked".
      if (damaged) spared.set(id, { kind: 'unchecked', evidence: 'It is marked as damaged.' });
      else if (spared.get(id)?.kind !== 'displaced') spared.set(id, { kind, evidence });
    }
  }

  await pMap(asked, checkSurvivors, { concurrency: AT_ONCE });
  await pMap(suspects(copies, originals), checkSuspect, { concurrency: AT_ONCE });
  return spared;
}
