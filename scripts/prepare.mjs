// npm's `prepare` step: builds, and works around npm where `npm install -g GIT_URL` would leave a dead link.
//
// To prepare a clone, npm runs `npm install` in it, and that inherits `-g`. So the clone gets none of its
// build tools, and the installation under way is replaced by a link to the clone, which npm then deletes.
// Dependencies being unpacked there would be lost too, but npm unpacks a package that bundles one before
// any other: that is why package.json has `bundleDependencies`.
import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, orExplain, root } from './setup/system.mjs';

const { npm_config_global, npm_execpath, _PACOTE_NO_PREPARE_: clonesInPreparation } = process.env;

const npm = (...args) => install(process.execPath, [npm_execpath, ...args]).trim();

function undoInheritedGlobal() {
  const target = join(npm('root', '--global'), 'albumen');
  if (lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) {
    rmSync(target);
    mkdirSync(target);
  }
  npm('ci', '--global=false', '--location=project', `--prefix=${root}`, '--include=dev', '--ignore-scripts');
}

if (npm_config_global === 'true' && clonesInPreparation) await orExplain(undoInheritedGlobal);
await import('./build.mjs');
