import bytes from 'pretty-bytes';
import type { Place } from '../shared/library.ts';
import { counted as count } from '../shared/reasons.ts';

export { bytes, count };

export function when(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function placeOf({ album, name }: Place): string {
  return `${album}/${name}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Aligns every column but the last. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Rows under their headings, or a sentence where there are none. */
export function table(headings: string[], rows: string[][], empty: string): string[] {
  return rows.length === 0 ? [empty] : columns([headings, ...rows]);
}

/** A titled list, or nothing where it has no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [title, ...indent(lines)];
}

export function verifiedLine(verified: { checked: number; size: number; damaged: unknown[] }): string {
  const { checked, size, damaged } = verified;
  return `Checked ${count(checked, 'version')}, ${bytes(size)}: ${damaged.length} damaged.`;
}

export function reasonLines(items: readonly { path: string; reason: string }[]): string[] {
  return columns(items.map(({ path, reason }) => [path, reason]));
}

export function problemLines(title: string, problems: readonly (Place & { reason: string })[]): string[] {
  return section(title, reasonLines(problems.map((item) => ({ path: placeOf(item), reason: item.reason }))));
}
