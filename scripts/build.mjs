// Builds `out/`. Runs on Node 20, and prints nothing unless something is wrong.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'electron-vite';
import { root } from './setup/system.mjs';

// A running copy loads its chunks lazily, so those of the previous builds stay for a while.
const KEEP_REPLACED_MS = 15 * 60_000;

process.chdir(root);
await build({ logLevel: 'warn' });

for (const name of readdirSync('out', { recursive: true })) {
  const file = join('out', name);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.mtimeMs < Date.now() - KEEP_REPLACED_MS) rmSync(file, { force: true });
}
