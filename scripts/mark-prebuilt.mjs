// better-sqlite3 comes compiled and says so with `"gypfile": false`, but npm leaves that out of the lock file.
// `npm ci` then runs node-gyp on it, which needs Python, a compiler and Node's headers. This puts it back,
// and npm runs it after every change to the dependencies.
import { readFileSync, writeFileSync } from 'node:fs';

const file = new URL('../package-lock.json', import.meta.url);
const lock = JSON.parse(readFileSync(file, 'utf8'));
const sqlite = lock.packages['node_modules/better-sqlite3'];
if (sqlite.gypfile !== false) {
  sqlite.gypfile = false;
  writeFileSync(file, `${JSON.stringify(lock, null, 2)}\n`);
}
