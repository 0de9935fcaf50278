// npm's `prepare` step: builds, and works around npm where `npm install -g GIT_URL` would leave a dead link.
//
// To prepare a clone, npm runs `npm install` in it, and that inherits `-g`. So the clone gets none of its
// build tools, and the installation under way is replaced by a link to the clone, which npm then deletes.
import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, orExplain, root } from './setup/system.mjs';

const { npm_config_global, npm_execpath, _PACOTE_NO_PREPARE_: clonesInPreparation } = process.env;

const npm = (...args) =>
  install(process.execPath, [npm_execpath, ...args], { _PACOTE_NO_PREPARE_: undefined });
const build = () => import('./build.mjs');

async function prepareGlobalClone() {
  const target = join(npm('root', '--global').trim(), 'albumen');
  const isLinked = lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLinked) {
    rmSync(target);
    mkdirSync(target);
  }
  const local = ['--global=false', '--location=project', `--prefix=${root}`, '--ignore-scripts'];
  npm('ci', '--include=dev', ...local);
  await build();
  if (isLinked) npm('install', '--global', '--install-links', '--ignore-scripts', root);
}

await orExplain(npm_config_global === 'true' && clonesInPreparation ? prepareGlobalClone : build);
