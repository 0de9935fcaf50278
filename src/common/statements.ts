import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';

export type Db = BetterSQLite3Database;

/** Compares a column with the parameter of that name. */
export function is(column: SQLiteColumn, parameter: string): SQL {
  return eq(column, sql.placeholder(parameter));
}

/** A parameter where Drizzle wants an expression. It is bound as given, with no column's encoding. */
export function given(parameter: string): SQL {
  return sql`${sql.placeholder(parameter)}`;
}

/** Compares a column with each of the strings in the parameter of that name, a JSON array. */
export function isAmong(column: SQLiteColumn, parameter: string): SQL {
  return sql`${column} in (select value from json_each(${sql.placeholder(parameter)}))`;
}

type Row<Table extends SQLiteTable> = Table['$inferSelect'];
type Field<Table extends SQLiteTable> = keyof Row<Table> & keyof Table['_']['columns'] & string;

/** Compares each of these fields with the parameter of the same name. */
function matching<Table extends SQLiteTable>(table: Table, fields: Field<Table>[]): SQL | undefined {
  return and(...fields.map((field) => is(getTableColumns(table)[field] as SQLiteColumn, field)));
}

/** Prepares a query for the whole rows that have the given values in these fields. */
export function prepareSelect<Table extends SQLiteTable, By extends Field<Table>>(
  db: Db,
  table: Table,
  by: By[],
  ...order: (SQLiteColumn | SQL)[]
): { all(key: Pick<Row<Table>, By>): Row<Table>[]; get(key: Pick<Row<Table>, By>): Row<Table> | undefined } {
  return db
    .select()
    .from<SQLiteTable>(table)
    .where(matching(table, by))
    .orderBy(...order)
    .prepare();
}

/** Prepares a statement that removes those rows, and says whether there were any. */
export function prepareDelete<Table extends SQLiteTable, By extends Field<Table>>(
  db: Db,
  table: Table,
  by: By[],
): (key: Pick<Row<Table>, By>) => boolean {
  const statement = db.delete(table).where(matching(table, by)).prepare();
  return (key) => statement.run(key).changes > 0;
}

function insertInto(db: Db, table: SQLiteTable) {
  const values = Object.keys(getTableColumns(table)).map((field) => [field, sql.placeholder(field)]);
  return db.insert(table).values(Object.fromEntries(values));
}

/** Prepares a statement that adds a whole row. */
export function prepareInsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
): (row: Table['$inferInsert']) => void {
  const statement = insertInto(db, table).prepare();
  return (row) => void statement.run(row);
}

/** Prepares a statement that writes a whole row, over any with the same key. */
export function prepareUpsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  key: SQLiteColumn[],
): (row: Table['$inferInsert']) => number {
  const set = Object.fromEntries(
    Object.entries(getTableColumns(table)).map(([field, { name }]) => [
      field,
      sql`excluded.${sql.identifier(name)}`,
    ]),
  );
  const statement = insertInto(db, table).onConflictDoUpdate({ target: key, set }).prepare();
  return (row) => Number(statement.run(row).lastInsertRowid);
}
