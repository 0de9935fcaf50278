import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { homeFailure } from './failures.ts';

/** Replaces a file of the home, whole or not at all. */
export function writeJson(file: string, value: object): void {
  try {
    writeFileAtomic.sync(file, `${JSON.stringify(value, null, 2)}\n`);
  } catch (error) {
    throw homeFailure(dirname(file), error);
  }
}
