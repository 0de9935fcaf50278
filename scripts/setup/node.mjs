import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_ADVICE, nodeIsRecent } from './node-version.cjs';
import { cache, installFromConda, Missing, onPath, publish, root } from './system.mjs';

const link = join(root, 'node_modules/.bin/node');

/** The path of a recent Node: this one, or one from conda-forge. */
export function supplyNode() {
  if (nodeIsRecent) return process.execPath;
  if (existsSync(link)) return realpathSync(link);
  if (!existsSync(condaPrefix(24))) {
    if (process.platform === 'win32' || !onPath('micromamba')) throw new Missing(NODE_ADVICE);
    console.error(`Node.js ${process.version} is too old for Albumen. Installing Node.js 24 in ${cache}…`);
  }
  return supplyCondaNode(24);
}

const condaPrefix = (version) => join(cache, `node-${version}`);

/** The path of conda-forge's Node of that version, which has its npm beside it. */
export function supplyCondaNode(version) {
  if (!existsSync(condaPrefix(version))) {
    publish(condaPrefix(version), (env) => installFromConda(env, `nodejs=${version}`));
  }
  return join(condaPrefix(version), 'bin/node');
}

/** Makes a recent Node the `node` of every npm script. */
export function linkNode() {
  if (nodeIsRecent || existsSync(link)) return;
  const node = supplyNode();
  rmSync(link, { force: true });
  symlinkSync(node, link);
}
