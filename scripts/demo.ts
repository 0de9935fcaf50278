// Opens the app on generated photos, with a home and a library that are removed afterwards.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Settings } from '../src/shared/settings.ts';
import { writeSampleFolder } from './samples/folder.ts';
import { orExplain } from './setup/system.mjs';
import { openWindow } from './setup/window.mjs';

const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-demo-')));
process.on('exit', () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
// Until the window is open and can be told to close, a signal only notes that it should not open.
let wanted = true;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    wanted = false;
  });
}

const home = join(dir, 'home');
const folder = join(dir, 'Demo phone');
const settings: Partial<Settings> = { library: join(dir, 'Library'), folders: [folder] };
mkdirSync(home);
writeFileSync(join(home, 'settings.json'), JSON.stringify(settings));

console.error(`Drawing sample photos in ${dir}, which is removed when the window closes…`);
await writeSampleFolder(folder);

if (wanted) {
  await orExplain(async () => {
    const { code } = await openWindow({ ALBUMEN_HOME: home, ALBUMEN_LIBRARY: undefined });
    process.exitCode = code ?? 1;
  });
}
