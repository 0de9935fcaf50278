import { readFileSync, statSync } from 'node:fs';
import { samplePhoto } from '../../../scripts/samples/photo.ts';
import { sampleVideo } from '../../../scripts/samples/video.ts';
import { realSources } from '../../../src/common/sources.ts';
import { openAt } from '../../library/disk.ts';
import { CAMERA, type Files, LONG_AGO, sha256, treeOf } from '../../support/files.ts';
import { media } from '../../support/media.ts';
import { rigForTest } from '../../support/on-rig.ts';
import type { RigOptions, RigPhone } from '../../support/rig.ts';
import { scratch } from '../../support/scratch.ts';
import { at } from './computer.ts';
import { createComputer, worldsWith } from './world.ts';

export { media };

/** Large enough for a preview to be worth making. */
export const picture = (seed: number, options = {}) =>
  samplePhoto({ seed, width: 1200, height: 900, ...options });

export const video = (seed: number) => sampleVideo({ seed, width: 480, height: 270, seconds: 1 });

export const { linked, backedUp, offloaded } = worldsWith(media);

/** The real adbd with its camera album linked, and the real library on disk. It has passed its test, unless `untested`. */
export async function linkedRig(
  files: Files,
  { untested, ...options }: RigOptions & { untested?: boolean } = {},
) {
  const rig = await rigForTest({ javaMs: 0, ...options });
  for (const [name, bytes] of Object.entries(files)) rig.put(at(name), bytes, LONG_AGO);
  const [dir, folder] = [scratch(), scratch()];
  const parts = { phone: await rig.open(), library: await openAt(folder), media, sources: NO_WAITING };
  const newComputer = async (home = scratch()) => {
    const computer = createComputer({ ...parts, dir: home });
    await computer.link();
    if (!untested)
      computer.phoneTests.set(rig.serial, '', { build: parts.phone.doctor.build, failure: null });
    return computer;
  };
  return { rig, dir, folder, computer: await newComputer(dir), newComputer };
}

const NO_WAITING = { ...realSources, sleep: async () => {} };

/** The hash and mtime of every file in the rig's camera album, read past adb, by name. */
export function albumOn(rig: RigPhone) {
  const describe = (file) => ({ sha256: sha256(readFileSync(file)), mtime: statSync(file).mtimeMs / 1000 });
  return treeOf(rig.hostPath(CAMERA), describe);
}
