import type { Database, Statement } from 'better-sqlite3';
import { and, getTableColumns, Param, Placeholder, type Query, type SQL, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';

export type Db = BetterSQLite3Database & { $client: Database };

/**
 * Compares a column with the parameter of that name. Without the plus, SQLite compiles a statement that sorts or
 * groups again for every call.
 */
export function is(column: SQLiteColumn, parameter: string): SQL {
  return sql`${column} = +${sql.placeholder(parameter)}`;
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

/** Drizzle's own binding of parameters takes longer than most statements do. */
function compile<Fields>(db: Db, query: { toSQL(): Query }): [Statement, (fields: Fields) => unknown[]] {
  const { sql: source, params } = query.toSQL();
  const binders = params.map((param): ((fields: Fields) => unknown) => {
    if (param instanceof Placeholder) return (fields) => required(fields, param.name);
    if (!(param instanceof Param)) return () => param;
    const name = (param.value as Placeholder).name as keyof Fields;
    return (fields) => param.encoder.mapToDriverValue(fields[name]);
  });
  return [db.$client.prepare(source), (fields) => binders.map((bind) => bind(fields))];
}

/** SQLite would take a missing one for null, and the statement would quietly match nothing. */
function required<Fields>(fields: Fields, name: string): unknown {
  if (!(name in (fields as object))) throw new Error(`The parameter ${name} is missing`);
  return fields[name as keyof Fields];
}

/** Compares each of these fields with the parameter of the same name. */
function matching<Table extends SQLiteTable>(table: Table, fields: Field<Table>[]): SQL | undefined {
  return and(...fields.map((field) => is(getTableColumns(table)[field] as SQLiteColumn, field)));
}

export interface Select<Key, Found> {
  all(key: Key): Found[];
  get(key: Key): Found | undefined;
}

/** Prepares a query for the whole rows that meet a condition. */
export function prepareWhere<Table extends SQLiteTable, Key = Record<string, unknown>>(
  db: Db,
  table: Table,
  condition: SQL | undefined,
  ...order: (SQLiteColumn | SQL)[]
): Select<Key, Row<Table>> {
  const query = db
    .select()
    .from<SQLiteTable>(table)
    .where(condition)
    .orderBy(...order);
  const [statement, bind] = compile<Key>(db, query);
  const columns = Object.entries(getTableColumns(table));
  function rowOf(values: unknown): Row<Table> {
    const row: Record<string, unknown> = {};
    for (const [index, [field, column]] of columns.entries()) {
      const value = (values as unknown[])[index];
      row[field] = value === null ? null : column.mapFromDriverValue(value);
    }
    return row;
  }
  statement.raw();
  return {
    all: (key) => statement.all(bind(key)).map(rowOf),
    get(key) {
      const values = statement.get(bind(key));
      return values ? rowOf(values) : undefined;
    },
  };
}

/** The same for those that have the given values in these fields. */
export function prepareSelect<Table extends SQLiteTable, By extends Field<Table>>(
  db: Db,
  table: Table,
  by: By[],
  ...order: (SQLiteColumn | SQL)[]
): Select<Pick<Row<Table>, By>, Row<Table>> {
  return prepareWhere(db, table, matching(table, by), ...order);
}

/** Prepares a statement that removes those rows, and says whether there were any. */
export function prepareDelete<Table extends SQLiteTable, By extends Field<Table>>(
  db: Db,
  table: Table,
  by: By[],
): (key: Pick<Row<Table>, By>) => boolean {
  const [statement, bind] = compile(db, db.delete(table).where(matching(table, by)));
  return (key) => statement.run(bind(key)).changes > 0;
}

function insertInto(db: Db, table: SQLiteTable) {
  const values = Object.keys(getTableColumns(table)).map((field) => [field, sql.placeholder(field)]);
  return db.insert(table).values(Object.fromEntries(values));
}

/** Prepares a statement that adds a whole row, and gives its row id. */
export function prepareInsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
): (row: Table['$inferInsert']) => number {
  const [statement, bind] = compile(db, insertInto(db, table));
  return (row) => Number(statement.run(bind(row)).lastInsertRowid);
}

/** Prepares a statement that writes a whole row, over any with the same key. */
export function prepareUpsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  key: SQLiteColumn[],
): (row: Table['$inferInsert']) => void {
  const set = Object.fromEntries(
    Object.entries(getTableColumns(table)).map(([field, { name }]) => [
      field,
      sql`excluded.${sql.identifier(name)}`,
    ]),
  );
  const [statement, bind] = compile(db, insertInto(db, table).onConflictDoUpdate({ target: key, set }));
  return (row) => void statement.run(bind(row));
}
