import { z } from 'zod';
import { AlbumenError } from '../../shared/errors.ts';

export function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const why = z.prettifyError(parsed.error);
  throw new AlbumenError('misuse', `The request was refused: ${why}`, 'Nothing was changed.');
}
