#!/usr/bin/env node
// Opens the window, or runs the command line under a Node that can. Must itself load on an old Node.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { endAs, run } from '../scripts/setup/child.mjs';
import { supplyElectron } from '../scripts/setup/electron.mjs';
import { NODE_ADVICE, nodeIsRecent, supplyNode } from '../scripts/setup/node.mjs';
import { Missing, orExplain, root } from '../scripts/setup/system.mjs';
import { openWindow } from '../scripts/setup/window.mjs';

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

await orExplain(async () => {
  if (!existsSync(cli)) throw new Missing(`Albumen is not built. Run "npm run build" in ${root}.`);
  if (args.length === 0) {
    endAs(await openWindow());
  } else if (nodeIsRecent) {
    await import(cli);
  } else {
    const { program, env } = recentNode();
    endAs(await run(program, [fileURLToPath(cli), ...args], env));
  }
});
