import { getTableColumns, getTableName } from 'drizzle-orm';
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { Value } from './database.ts';

/** The statements for one of the tables whose rows belong to a workspace. */
export interface Table<Row> {
  /** A select list that names each column after its field. */
  columns: string;
  insert: string;
  /** An insert that overwrites the row with the same key. */
  upsert: string;
  values(workspace: number, row: Row): Value[];
}

/** From its schema, in which the field after `workspace` is the row's key within that. */
export function table<Row extends Record<keyof Row, Value>>(
  schema: SQLiteTable & { $inferSelect: Record<keyof Row, unknown> },
): Table<Row> {
  const [name, columns] = [getTableName(schema), getTableColumns<SQLiteTable>(schema)];
  const fields = Object.keys(columns).filter((field) => field !== 'workspace') as (keyof Row & string)[];
  const column = (field: string): string => `"${columns[field]?.name}"`;
  const [key, ...others] = fields.map(column);
  const marks = fields.map(() => '?').join(', ');
  const insert = `insert into ${name} (workspace, ${fields.map(column).join(', ')}) values (?, ${marks})`;
  const assignments = others.map((each) => `${each} = excluded.${each}`).join(', ');
  return {
    columns: fields.map((field) => `${name}.${column(field)} as "${field}"`).join(', '),
    insert,
    upsert: `${insert} on conflict (workspace, ${key}) do update set ${assignments}`,
    values: (workspace, row) => [workspace, ...fields.map((field) => row[field])],
  };
}
