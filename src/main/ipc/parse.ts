import type { z } from 'zod';
import { misuse } from '../../shared/errors.ts';
import { PLAIN, problemIn } from '../../shared/validation.ts';

export function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value, PLAIN);
  if (parsed.success) return parsed.data;
  throw misuse(problemIn(parsed.error), 'Correct it and try again.');
}
