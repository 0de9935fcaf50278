import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A `PATH` whose adb does nothing, so that no server is started and left behind. */
export function pathWithIdleAdb(dir: string) {
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'adb'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  return `${bin}:${process.env.PATH}`;
}
