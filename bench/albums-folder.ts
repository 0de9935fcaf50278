// What it costs to find that nothing has changed under `Albums/`. The files and their ledger are written directly.
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { openLocalLibrary } from '../src/main/library/local/local-library.ts';

const count = Number(process.argv[2] ?? 20_000);
const folder = mkdtempSync(join(tmpdir(), 'albumen-bench-'));
const library = await openLocalLibrary(folder, { expectedId: null });
const ledger = new Database(join(folder, '.albumen', 'albums.db'));
const insert = ledger.prepare(
  `insert into shown (photo_id, album, name, version_id, object, sha256, size, mtime, path, owned, inode, ctime)
   values (:id, :album, :name, :id, :id, :id || :id, 1, 0, :album || '/' || :name, 1, :ino, :ctimeMs)`,
);
ledger.transaction(() => {
  for (let number = 0; number < count; number++) {
    const [album, name] = [`Album ${number % 100}`, `IMG_${number}.jpg`];
    const path = join(folder, 'Albums', album, name);
    if (number < 100) mkdirSync(join(folder, 'Albums', album), { recursive: true });
    writeFileSync(path, '.');
    const { ino, ctimeMs } = statSync(path);
    insert.run({ id: String(number).padStart(32, '0'), album, name, ino, ctimeMs });
  }
})();
ledger.close();

for (let round = 1; round <= 3; round++) {
  const [started, before] = [performance.now(), process.cpuUsage()];
  const survey = await library.albumsFolder?.survey();
  const { user, system } = process.cpuUsage(before);
  const [wall, cpu] = [performance.now() - started, (user + system) / 1000].map(Math.round);
  console.log(`${count} files: ${wall} ms, ${cpu} ms of processor time`, survey);
}
await library.close();
rmSync(folder, { recursive: true });
