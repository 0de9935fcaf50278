#!/usr/bin/env node
// Opens the window, or runs the command line under a Node that can. Must itself load on Node 18.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { endAs, run } from '../scripts/setup/child.mjs';
import { supplyElectron } from '../scripts/setup/electron.mjs';
import { supplyNode } from '../scripts/setup/node.mjs';
import { NODE_ADVICE, nodeIsRecent } from '../scripts/setup/node-version.cjs';
import { Missing, orExplain, root } from '../scripts/setup/system.mjs';
import { openWindow } from '../scripts/setup/window.mjs';

// A flush holds a thread until the disk has answered. With Node's four, nothing is read or written meanwhile.
process.env.UV_THREADPOOL_SIZE ??= '32';

const cli = new URL('../out/main/cli.js', import.meta.url);
const args = process.argv.slice(2);

function recentNode() {
  try {
    return { program: supplyNode() };
  } catch {
    try {
      return { program: supplyElectron(), env: { ELECTRON_RUN_AS_NODE: '1' } };
    } catch {
      throw new Missing(NODE_ADVICE);
    }
  }
}

function howToBuild() {
  return existsSync(join(root, 'scripts/build.mjs'))
    ? `Run "npm run build" in ${root}.`
    : 'From a git URL, npm builds it only if it may run scripts. Install it again without --ignore-scripts.';
}

await orExplain(async () => {
  if (!existsSync(cli)) throw new Missing(`Albumen is not built. ${howToBuild()}`);
  if (args.length === 0) {
    endAs(await openWindow());
  } else if (nodeIsRecent) {
    await import(cli);
  } else {
    const { program, env } = recentNode();
    endAs(await run(program, [fileURLToPath(cli), ...args], env));
  }
});
