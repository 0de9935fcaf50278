// Loaded into a command with --import. Counts the steps by which it changes files and databases, and kills
// it just before the one that KILL_AT_STEP numbers. If it gets to its end, it lists them in STEPS_FILE.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';

const { KILL_AT_STEP, STEPS_FILE, ALBUMEN_DATABASE_URL } = process.env;
const FILE_STEPS = [
  'rename',
  'link',
  'unlink',
  'rm',
  'copyFile',
  'fsync',
  'fdatasync',
  'truncate',
  'ftruncate',
];
const steps = [];

/** `describe` names the step that a call is, if it is one. */
function count(owner, method, describe) {
  const original = owner[method];
  if (!original) return;
  owner[method] = function (...args) {
    const step = describe.call(this, ...args);
    if (step && steps.push(step) === Number(KILL_AT_STEP)) process.kill(process.pid, 'SIGKILL');
    return original.apply(this, args);
  };
}

if (isMainThread) {
  // The processes that it starts are left alone.
  delete process.env.NODE_OPTIONS;
  for (const name of FILE_STEPS) {
    count(fs, name, () => name);
    count(fs, `${name}Sync`, () => name);
    count(fs.promises, name, () => name);
  }
  const handle = await fs.promises.open(import.meta.filename);
  for (const name of ['sync', 'datasync']) count(Object.getPrototypeOf(handle), name, () => 'fsync');
  await handle.close();
  syncBuiltinESMExports();

  const sqliteStep = (database, sql) =>
    /^\s*(commit|create|alter|drop|pragma user_version =)/i.test(sql) &&
    `${sql.match(/\w+/)[0].toLowerCase()} ${basename(database.name)}`;
  for (const name of ['exec', 'pragma']) {
    count(Sqlite.prototype, name, function (sql) {
      return sqliteStep(this, name === 'pragma' ? `pragma ${sql}` : sql);
    });
  }
  count(Object.getPrototypeOf(new Sqlite(':memory:').prepare('select 1')), 'run', function () {
    return sqliteStep(this.database, this.source);
  });

  if (ALBUMEN_DATABASE_URL) {
    const { default: pg } = await import('pg');
    count(pg.Client.prototype, 'query', (query) => {
      const word = /^\s*(commit|create|alter|drop|insert|update|delete)/im.exec(query.text ?? query)?.[1];
      return word && `${word.toLowerCase()} postgres`;
    });
  }
  if (STEPS_FILE) process.on('exit', () => fs.writeFileSync(STEPS_FILE, JSON.stringify(steps)));
}
