// Builds `out/`. Runs on Node 20, and prints nothing unless something is wrong.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { linkNode } from './setup/node.mjs';
import { NODE_ADVICE, nodeRunsTools } from './setup/node-version.cjs';
import { Missing, orExplain, root } from './setup/system.mjs';

// A running copy loads its chunks lazily, so those of the previous builds stay for a while.
const KEEP_REPLACED_MS = 15 * 60_000;

await orExplain(() => {
  if (!nodeRunsTools) throw new Missing(NODE_ADVICE);
});

try {
  linkNode();
} catch (error) {
  // Building and the window do without it, so `npm ci` need not fail.
  console.error(error.message);
}

process.chdir(root);
const { build } = await import('electron-vite');
await build({ logLevel: 'warn' });

for (const name of readdirSync('out', { recursive: true })) {
  const file = join('out', name);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.mtimeMs < Date.now() - KEEP_REPLACED_MS) rmSync(file, { force: true });
}
