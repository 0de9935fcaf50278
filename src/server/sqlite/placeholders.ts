import { getTableColumns, type Placeholder, type SQL, sql, type Table } from 'drizzle-orm';

type Row<T extends Table, Value> = Record<keyof T['$inferInsert'], Value>;

/** Values for a prepared insert that takes a whole row. */
export function wholeRow<T extends Table>(table: T): Row<T, Placeholder> {
  const fields = Object.keys(getTableColumns(table));
  return Object.fromEntries(fields.map((field) => [field, sql.placeholder(field)])) as Row<T, Placeholder>;
}

/** Assignments that turn an insert's conflict into an update of the whole row. */
export function overwrite<T extends Table>(table: T): Row<T, SQL> {
  const columns = Object.entries(getTableColumns(table));
  const assignments = columns.map(([field, { name }]) => [field, sql`excluded.${sql.identifier(name)}`]);
  return Object.fromEntries(assignments) as Row<T, SQL>;
}
