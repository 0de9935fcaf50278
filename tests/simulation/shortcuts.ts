import { deepStrictEqual } from 'node:assert';
import { onTestFinished, vi } from 'vitest';
import { Catalogue } from '../../src/main/sync/catalogue.ts';
import type { PhoneContext } from '../../src/main/sync/context.ts';
import * as planner from '../../src/main/sync/plan/planner.ts';
import type { ScannedFile, Snapshots } from '../../src/main/sync/plan/snapshot.ts';
import * as unchanged from '../../src/main/sync/scan/unchanged.ts';

/** With every file to be classified from its own records, and every photo in memory. */
function inFull({ index, library }: PhoneContext, snapshots: Snapshots): Snapshots {
  const { phone } = snapshots;
  const hashes = index.hashes.of(phone.id);
  const unmarked = (scanned: ScannedFile): ScannedFile => {
    if (!scanned.unchangedVersion) return scanned;
    const { phoneId, trusted, hashedAt, sha256, marking, comparison, ...file } = hashes.get(
      scanned.file.path,
    );
    deepStrictEqual({ file, trusted }, { file: { ...scanned.file }, trusted: true });
    return { ...scanned, fingerprint: { sha256, marking, comparison }, unchangedVersion: null };
  };
  const catalogue = new Catalogue(library.id);
  for (const photo of index.libraries.followed(library.id).photos.all()) catalogue.put(photo);
  return {
    ...snapshots,
    phone: {
      ...phone,
      albums: phone.albums.map((album) => ({ ...album, files: album.files.map(unmarked) })),
    },
    index: { ...snapshots.index, assets: index.assets.of(phone.id) },
    library: catalogue,
  };
}

/**
 * For the rest of this test, a plan that passes over unchanged files and looks its photos up in the index must
 * equal one that does neither. Returns a running count of the files passed over.
 */
export function checkShortcuts() {
  const passedOver = { originals: 0, previews: 0 };
  const contexts = new WeakMap<object, PhoneContext>();
  const [{ markUnchanged }, { plan }] = [{ ...unchanged }, { ...planner }];
  const shown = (planned: planner.Planned) => ({ ...planned, entries: planned.entries() });

  const marking = vi.spyOn(unchanged, 'markUnchanged').mockImplementation((context, albums, frees) => {
    contexts.set(albums, context);
    return markUnchanged(context, albums, frees);
  });
  const planning = vi.spyOn(planner, 'plan').mockImplementation((snapshots, request) => {
    for (const spy of [marking, planning]) spy.mockClear();
    const planned = plan(snapshots, request);
    const context = contexts.get(snapshots.phone.albums);
    if (!context) return planned;
    const { id } = context.library;
    const unread = new Catalogue(id, context.index.libraries.followed(id).photos);
    const expected = shown(plan(inFull(context, snapshots), request));
    deepStrictEqual(shown(plan({ ...snapshots, library: unread }, request)), expected);
    deepStrictEqual(shown(planned), expected);
    for (const { unchangedVersion, fingerprint } of snapshots.phone.albums.flatMap(({ files }) => files)) {
      if (unchangedVersion) passedOver[fingerprint.marking ? 'previews' : 'originals']++;
    }
    return planned;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  return passedOver;
}
