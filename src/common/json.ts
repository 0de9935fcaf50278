import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { attempt } from '../shared/attempt.ts';

/** Undefined for a text that is not JSON, or does not fit the schema. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  return attempt(() => schema.parse(JSON.parse(text)));
}

/** Undefined for a file that is missing or damaged. */
export function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  return attempt(() => parseJson(readFileSync(file, 'utf8'), schema));
}
