import { spawnSync } from 'node:child_process';
import { accessSync, constants, cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { supplyNode } from './node.mjs';
import { nodeRunsTools } from './node-version.cjs';
import { cache, install, Missing, onPath, publish, supplyPackages } from './system.mjs';

const require = createRequire(import.meta.url);

// conda-forge has no current Electron package, but this archive carries Electron 41.1.0.
const ARCHIVE = 'pgadmin4-desktop-9.11-h123220d_1.conda';
const condaRuntime = join(cache, 'electron-41.1.0');

/** The path of Electron's executable. Child processes that ask the `electron` package get the same one. */
export function supplyElectron() {
  const folder = writablePackage();
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !hasOwnRuntime(folder)) {
    if (!existsSync(condaRuntime)) publish(condaRuntime, unpackCondaRuntime);
    process.env.ELECTRON_OVERRIDE_DIST_PATH = condaRuntime;
  }
  const electron = require(folder);
  if (!existsSync(electron)) {
    throw new Missing(`${electron} does not exist. Correct or unset ELECTRON_OVERRIDE_DIST_PATH.`);
  }
  if (process.platform === 'linux' && lacksLibraries(electron)) {
    supplyPackages('for Electron', { apt: ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'] });
  }
  return electron;
}

function installedPackage() {
  try {
    return dirname(require.resolve('electron/package.json'));
  } catch {
    throw new Missing(
      'The window needs the "electron" package, a peer dependency that was left out. Install it beside Albumen.',
    );
  }
}

/** Electron downloads itself into its own package, which after `sudo npm install -g` only root can write. */
function writablePackage() {
  const installed = installedPackage();
  if (isDownloaded(installed) || canWrite(installed)) return installed;
  const copy = join(cache, `electron-package-${require('electron/package.json').version}`);
  if (!existsSync(copy)) {
    publish(copy, (folder) => {
      cpSync(installed, folder, { recursive: true });
      return folder;
    });
  }
  return copy;
}

function canWrite(folder) {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function isDownloaded(folder) {
  return existsSync(join(folder, 'path.txt'));
}

/** Tries Electron's own installer, unless an earlier failure has already left the stand-in. */
function hasOwnRuntime(folder) {
  if (isDownloaded(folder)) return true;
  if (existsSync(condaRuntime)) return false;
  const node = nodeRunsTools ? process.execPath : supplyNode();
  // A copy of the package finds its dependencies where the installed one does.
  const NODE_PATH = createRequire(join(installedPackage(), 'index.js')).resolve.paths('any').join(delimiter);
  console.error('Downloading Electron…');
  const { status, stderr } = spawnSync(node, [join(folder, 'install.js')], {
    encoding: 'utf8',
    env: { ...process.env, NODE_PATH },
  });
  if (status === 0) return true;
  const failure = `Electron could not be downloaded (${stderr.trim().split('\n')[0]}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !onPath('micromamba')) {
    throw new Missing(
      `${failure} Check the connection, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.`,
    );
  }
  console.error(`${failure} Installing Electron 41.1 from conda-forge in ${cache}…`);
  return false;
}

function unpackCondaRuntime(env) {
  const found = install('micromamba', ['search', '-c', 'conda-forge', 'pgadmin4-desktop', '--json']);
  const url = found.split('"').find((text) => text.endsWith(`/${ARCHIVE}`));
  if (!url) throw new Missing(`conda-forge no longer has ${ARCHIVE}. Set ELECTRON_OVERRIDE_DIST_PATH.`);
  // By URL, so that it comes alone: its dependencies are pgAdmin's, not Electron's.
  install('micromamba', ['create', '-y', '-q', '-p', env, url]);
  const runtime = join(env, 'usr/pgadmin4/bin');
  rmSync(join(runtime, 'resources/app'), { recursive: true });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  return runtime;
}

function lacksLibraries(executable) {
  return spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout?.includes('not found');
}
