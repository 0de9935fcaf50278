import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import { homeFailure } from './failures.ts';

/** Undefined for a file that is missing or damaged. */
export function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Replaces a file of the home, whole or not at all. */
export function writeJson(file: string, value: object): void {
  try {
    writeFileAtomic.sync(file, `${JSON.stringify(value, null, 2)}\n`);
  } catch (error) {
    throw homeFailure(dirname(file), error);
  }
}
