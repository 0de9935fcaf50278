// The protocol spells fields in snake_case. Everything on either side of it uses camelCase.

import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import { camelCase, snakeCase } from '../../common/snake-case.ts';
import { misuse } from '../../shared/errors.ts';
import { PLAIN } from '../../shared/validation.ts';

/** Deeper than any message, and shallow enough for the stack. */
const MAX_DEPTH = 12;

function renamer(spell: (key: string) => string): (value: unknown) => unknown {
  const spellings = new LRUCache<string, string>({
    maxSize: 10_000,
    sizeCalculation: (_spelt, key) => key.length + 1,
    memoMethod: spell,
  });
  function rename(value: unknown, depth: number): unknown {
    if (value === null || typeof value !== 'object' || value instanceof Uint8Array) return value;
    if (depth > MAX_DEPTH) return undefined;
    if (Array.isArray(value)) return value.map((item) => rename(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [spellings.memo(key), rename(item, depth + 1)]),
    );
  }
  return (value) => rename(value, 0);
}

export const toWire = renamer(snakeCase);
export const fromWire = renamer(camelCase);

export function parseRequest<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value, PLAIN);
  if (!error) return data;
  const [issue] = error.issues;
  const field = snakeCase(issue?.path.join('.') || 'the request');
  throw misuse(`The library cannot take ${field}. ${issue?.message}.`, 'Correct it and try again.');
}
