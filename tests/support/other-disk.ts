import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deviceOf, isSameDevice } from '../../src/common/device.ts';

const MEMORY = '/dev/shm';
const device = deviceOf(MEMORY);

/** With CI set there is never a reason to skip, so what is missing fails. */
export const hasOtherDisk =
  !!process.env.CI || (device !== null && !isSameDevice(device, deviceOf(tmpdir())));

/** A new folder on another device than the scratch folders'. */
export function otherDisk() {
  const path = mkdtempSync(join(MEMORY, 'albumen-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}
