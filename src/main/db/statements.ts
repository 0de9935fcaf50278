import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import type { SQLiteColumn, SQLiteInsertValue, SQLiteTable } from 'drizzle-orm/sqlite-core';

export type Db = BetterSQLite3Database;

/** Compares a column with the parameter of that name. */
export function is(column: SQLiteColumn, parameter: string): SQL {
  return eq(column, sql.placeholder(parameter));
}

/** A parameter where Drizzle wants an expression. It is bound as given, with no column's encoding. */
export function given(parameter: string): SQL {
  return sql`${sql.placeholder(parameter)}`;
}

/** Prepares a statement that writes a whole row, over any with the same key. */
export function prepareUpsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  key: SQLiteColumn[],
): (row: Table['$inferInsert']) => number {
  const columns = Object.entries(getTableColumns(table));
  const values = Object.fromEntries(columns.map(([field]) => [field, sql.placeholder(field)]));
  const set = Object.fromEntries(
    columns.map(([field, column]) => [field, sql`excluded.${sql.identifier(column.name)}`]),
  );
  const statement = db
    .insert(table as SQLiteTable)
    .values(values as SQLiteInsertValue<SQLiteTable>)
    .onConflictDoUpdate({ target: key, set })
    .prepare();
  return (row) => Number(statement.run(row).lastInsertRowid);
}
