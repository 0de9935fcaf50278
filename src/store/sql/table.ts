import { snakeCase } from '../../common/snake-case.ts';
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

/** The first field is the row's key within its workspace. */
export function table<Row extends Record<keyof Row, Value>>(
  name: string,
  fields: (keyof Row & string)[],
): Table<Row> {
  const column = (field: string): string => `"${snakeCase(field)}"`;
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
