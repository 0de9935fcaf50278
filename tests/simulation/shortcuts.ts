import { deepStrictEqual } from 'node:assert';
import { onTestFinished, vi } from 'vitest';
import { hashKeyOf } from '../../src/main/db/hashes.ts';
import { Catalogue } from '../../src/main/sync/catalogue.ts';
import type { PhoneContext } from '../../src/main/sync/context.ts';
import { originalsOffPhone } from '../../src/main/sync/plan/off-phone.ts';
import * as planner from '../../src/main/sync/plan/planner.ts';
import { type ScannedFile, type Snapshots, unchangedContentOf } from '../../src/main/sync/plan/snapshot.ts';
import * as slices from '../../src/main/sync/scan/slices.ts';
import * as scanning from '../../src/main/sync/scan/snapshots.ts';

/** With every file to be classified from its own records, and every photo in memory. */
function inFull({ index, library, phone: connected }: PhoneContext, snapshots: Snapshots): Snapshots {
  const { phone } = snapshots;
  const hashes = index.hashes.of(hashKeyOf(connected.info));
  const unmarked = (scanned: ScannedFile): ScannedFile => {
    if (!scanned.unchangedVersion) return scanned;
    const { phoneId, trusted, hashedAt, sha256, marking, comparison, ...file } = hashes.get(
      scanned.file.path,
    );
    deepStrictEqual({ file, trusted }, { file: { ...scanned.file }, trusted: true });
    deepStrictEqual([scanned.fingerprint.sha256, scanned.fingerprint.marking], [sha256, marking]);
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
    index: { ...snapshots.index, assets: index.assets.of(phone.id), otherPhotos: undefined },
    library: catalogue,
  };
}

/** For the rest of this test, the cache is filled `size` files at a time. Returns a running count of the fillings. */
export function useSlicesOf(size: number) {
  const made = { fillings: 0 };
  const { settleInSlices } = { ...slices };
  const slicing = vi.spyOn(slices, 'settleInSlices').mockImplementation((context, given, paths) => {
    slicing.mockClear();
    const hasGrown = settleInSlices(context, given, paths, size);
    if (hasGrown) made.fillings++;
    return hasGrown;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  return made;
}

/**
 * For the rest of this test, a plan that passes over unchanged files and looks its photos up in the index must
 * equal one that does neither. Returns a running count of the files passed over.
 */
export function checkShortcuts() {
  const passedOver = { originals: 0, previews: 0 };
  const contexts = new WeakMap<object, PhoneContext>();
  const [{ takeSnapshots }, { plan }] = [{ ...scanning }, { ...planner }];

  const taking = vi.spyOn(scanning, 'takeSnapshots').mockImplementation(async (context, ...rest) => {
    const snapshots = await takeSnapshots(context, ...rest);
    if (snapshots.keep) contexts.set(snapshots, context);
    return snapshots;
  });
  const planning = vi.spyOn(planner, 'plan').mockImplementation((snapshots, request) => {
    for (const spy of [taking, planning]) spy.mockClear();
    const planned = plan(snapshots, request);
    const context = contexts.get(snapshots);
    const unchanged = snapshots.phone.albums.flatMap(({ files }) =>
      files.flatMap((each) => unchangedContentOf(each) ?? []),
    );
    if (!context || unchanged.length === 0) return planned;
    const shown = (from: Snapshots, { entries, settled, ...rest } = plan(from, request)) => ({
      ...rest,
      entries: entries(),
      offPhone: request.goal === 'sync' && originalsOffPhone(from, context.phone.info.name).sort(),
    });
    const { id } = context.library;
    const unread = new Catalogue(id, context.index.libraries.followed(id).photos);
    const expected = shown(inFull(context, snapshots));
    deepStrictEqual(shown({ ...snapshots, library: unread }), expected);
    deepStrictEqual(shown(snapshots, planned), expected);
    for (const { identity, sha256 } of unchanged)
      passedOver[identity === sha256 ? 'originals' : 'previews']++;
    return planned;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  return passedOver;
}
