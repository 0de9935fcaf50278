import { clamp } from '../lib/clamp.ts';

/** One row of a grid. A section always starts a new one. */
export interface GridRow {
  /** The position of its first item. */
  first: number;
  count: number;
  section: number;
  opensSection: boolean;
}

/** `sections` gives the number of items in each. */
export function rowsOf(sections: readonly number[], columns: number): GridRow[] {
  const rows: GridRow[] = [];
  let start = 0;
  for (const [section, size] of sections.entries()) {
    for (let offset = 0; offset < size; offset += columns) {
      const count = Math.min(columns, size - offset);
      rows.push({ first: start + offset, count, section, opensSection: offset === 0 });
    }
    start += size;
  }
  return rows;
}

export function rowAt(rows: readonly GridRow[], index: number): number {
  return rows.findLastIndex(({ first }) => first <= index);
}

/** The item that many rows further down, in the same column or as near as a short row allows. */
function below(rows: readonly GridRow[], index: number, distance: number): number {
  const at = rowAt(rows, index);
  const from = rows[at];
  const to = rows[clamp(at + distance, 0, rows.length - 1)];
  return from && to ? to.first + Math.min(index - from.first, to.count - 1) : index;
}

/** Where a key leads from an item. Undefined for a key that does not move. */
export function stepFrom(rows: readonly GridRow[], index: number, key: string): number | undefined {
  const lastRow = rows.at(-1);
  const end = lastRow ? lastRow.first + lastRow.count - 1 : 0;
  return {
    ArrowLeft: Math.max(0, index - 1),
    ArrowRight: Math.min(end, index + 1),
    ArrowUp: below(rows, index, -1),
    ArrowDown: below(rows, index, 1),
    PageUp: below(rows, index, -3),
    PageDown: below(rows, index, 3),
    Home: 0,
    End: end,
  }[key];
}
