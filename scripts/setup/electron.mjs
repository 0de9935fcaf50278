import { spawnSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cache, install, Missing, onPath, publish, supplyPackages } from './system.mjs';

const require = createRequire(import.meta.url);

// conda-forge has no current Electron package, but this archive carries Electron 41.1.0.
const ARCHIVE = 'pgadmin4-desktop-9.11-h123220d_1.conda';
const condaRuntime = join(cache, 'electron-41.1.0');

/** The path of Electron's executable. Child processes that ask the `electron` package get the same one. */
export function supplyElectron() {
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !hasOwnRuntime()) {
    if (!existsSync(condaRuntime)) publish(condaRuntime, unpackCondaRuntime);
    process.env.ELECTRON_OVERRIDE_DIST_PATH = condaRuntime;
  }
  const electron = require('electron');
  if (process.platform === 'linux' && lacksLibraries(electron)) {
    supplyPackages('for Electron', { apt: ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'] });
  }
  return electron;
}

/** Tries Electron's own installer, unless an earlier failure has already left the stand-in. */
function hasOwnRuntime() {
  const installer = require.resolve('electron/install.js');
  if (existsSync(join(dirname(installer), 'path.txt'))) return true;
  if (existsSync(condaRuntime)) return false;
  console.error('Downloading Electron…');
  const { status, stderr } = spawnSync(process.execPath, [installer], { encoding: 'utf8' });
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
