import { z } from 'zod';
import type { ErrorCode } from '../errors.ts';

/** One request the window can make. Main parses `input`; `output` exists only as a type. */
export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  output?: Output;
}

export function call<Input extends z.ZodType>(input: Input): { returns<Output>(): Call<Input, Output> } {
  return { returns: () => ({ input }) };
}

/** An error as it crosses to the window. `unexpected` is anything that was not an `AlbumenError`. */
export interface Failure {
  code: ErrorCode | 'unexpected';
  message: string;
  advice: string;
  /** Whether rebuilding the library is the way forward. */
  needsRebuilding?: boolean;
  /** Whether another computer's claim on the library is the cause. */
  inUseElsewhere?: boolean;
}

export type Reply<Output> = { ok: true; value: Output } | { ok: false; failure: Failure };

export const nothing = z.undefined();
export const id = z.string().min(1).max(8192);

/** Spread into the input of any call that returns a `Page`. */
export const paging = { offset: z.int().min(0), limit: z.int().min(1).max(500) };

export interface Paging {
  offset: number;
  limit: number;
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export function pageOf<Item, Row>(
  items: readonly Item[],
  { offset, limit }: Paging,
  toRow: (item: Item) => Row,
): Page<Row> {
  return { items: items.slice(offset, offset + limit).map(toRow), total: items.length };
}

/** Rows by position, each range from its first row up to but not including its second. */
export const ranges = z.array(z.tuple([z.int().min(0), z.int().min(0)])).max(100_000);

export type Ranges = z.infer<typeof ranges>;

export interface Tally {
  count: number;
  size: number;
}
