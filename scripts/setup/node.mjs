import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cache, install, Missing, onPath, publish, root } from './system.mjs';

const [major, minor] = process.versions.node.split('.').map(Number);

/** Older ones crash in SQLite, or cannot run TypeScript. */
export const nodeIsRecent = major >= 24 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);

export const NODE_ADVICE = `Albumen needs Node.js 22.18 or later, and this is ${process.version}. Install a newer one.`;

const link = join(root, 'node_modules/.bin/node');

/** The path of a recent Node: this one, or one from conda-forge. */
export function supplyNode() {
  if (nodeIsRecent) return process.execPath;
  if (existsSync(link)) return realpathSync(link);
  const prefix = join(cache, 'node-24');
  if (!existsSync(prefix)) {
    if (process.platform === 'win32' || !onPath('micromamba')) throw new Missing(NODE_ADVICE);
    console.error(`Node.js ${process.version} is too old for Albumen. Installing Node.js 24 in ${cache}…`);
    publish(prefix, (env) => {
      install('micromamba', ['create', '-y', '-q', '-p', env, '-c', 'conda-forge', 'nodejs=24']);
      return env;
    });
  }
  return join(prefix, 'bin/node');
}

/** Makes a recent Node the `node` of every npm script. */
export function linkNode() {
  if (nodeIsRecent || existsSync(link)) return;
  const node = supplyNode();
  rmSync(link, { force: true });
  symlinkSync(node, link);
}
