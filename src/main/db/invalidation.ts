// Triggers that remove from `unchanged_files` whatever a write to the index may have outdated.

import type { Database } from 'better-sqlite3';

const PREFIX = 'unchanged: ';

const withIdentity = (value: string): string => `delete from unchanged_files where identity = ${value};`;
const AT_PATH = withIdentity(
  '(select identity from unchanged_files where phone_id = ROW.phone_id and path = ROW.path)',
);
const EVERYTHING = 'delete from unchanged_inputs;';

/** What a changed ROW of each table outdates. A table that is not named here outdates everything. */
const OUTDATES: Record<string, string[]> = {
  assets: [AT_PATH, withIdentity('ROW.identity')],
  hashes: [AT_PATH, withIdentity('ROW.sha256'), withIdentity(`ROW.marking ->> '$.stamp.hash'`)],
  sniffs: [AT_PATH],
  jobs: [AT_PATH],
  confirmations: [withIdentity('ROW.sha256')],
  deletions: [withIdentity('ROW.identity')],
  quarantine: [withIdentity('ROW.sha256')],
  photos: ['delete from unchanged_files where photo_id = ROW.id;'],
  versions: [withIdentity('ROW.sha256')],
  pins: [AT_PATH],
  // No file's verdict depends on these. The journal is settled into `assets` before a plan.
  ...Object.fromEntries(
    [
      'copy_contents',
      'cursors',
      'journal',
      'locations',
      'owed_unpins',
      'phones',
      'read_backs',
      'runs',
      'unchanged_files',
      'unchanged_inputs',
      'unticked',
    ].map((table) => [table, []]),
  ),
};

const ROWS = { insert: ['new'], update: ['old', 'new'], delete: ['old'] };

function triggersOn(table: string): [name: string, source: string][] {
  const statements = OUTDATES[table] ?? [EVERYTHING];
  if (statements.length === 0) return [];
  return Object.entries(ROWS).map(([change, rows]) => {
    const name = `${PREFIX}${change} ${table}`;
    const body = new Set(rows.flatMap((row) => statements.map((each) => each.replaceAll('ROW', row))));
    return [name, `CREATE TRIGGER "${name}" after ${change} on "${table}" begin ${[...body].join(' ')} end`];
  });
}

/** Puts them on every table there is, so that a migration cannot forget one. If any was amiss, nothing is kept. */
export function installTriggers(sqlite: Database): void {
  const schema = sqlite
    .prepare<[], { type: string; name: string; sql: string }>(
      "select type, name, sql from sqlite_schema where name not like 'sqlite%'",
    )
    .all();
  const wanted = new Map(schema.flatMap(({ type, name }) => (type === 'table' ? triggersOn(name) : [])));
  const present = schema.filter(({ type, name }) => type === 'trigger' && name.startsWith(PREFIX));
  if (present.length === wanted.size && present.every(({ name, sql }) => wanted.get(name) === sql)) return;
  const drops = present.map(({ name }) => `drop trigger "${name}"`);
  sqlite.transaction(() => sqlite.exec([...drops, ...wanted.values(), EVERYTHING].join(';'))).immediate();
}
