// The released Albumen, built from this repository's history, for the tests of upgrades.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cache, install, Missing, publish, root } from './system.mjs';

const RELEASE = 'cdae7ef';

const lockOf = (folder) => readFileSync(join(folder, 'package-lock.json'), 'utf8');

/**
 * Whether this checkout has the release's packages at the same versions. One that has since been dropped is
 * no obstacle: a test that needs it fails to load it.
 */
function sharesPackages(folder) {
  const [released, present] = [folder, root].map((each) => JSON.parse(lockOf(each)).packages);
  return Object.entries(released).every(
    ([path, { version }]) => !path || (present[path]?.version ?? version) === version,
  );
}

function build(folder) {
  mkdirSync(folder);
  const archive = `${folder}.tar`;
  install('git', ['-C', root, 'archive', '--output', archive, RELEASE]);
  install('tar', ['-x', '-f', archive, '-C', folder]);
  if (sharesPackages(folder))
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  else install('npm', ['ci', '--prefix', folder]);
  if (!existsSync(join(folder, 'out'))) install(process.execPath, [join(folder, 'scripts/build.mjs')]);
  return folder;
}

/** Returns the path of its command. */
export function supplyReleased() {
  // A build may link to this checkout's packages, so it is of no use to another.
  const key = createHash('sha256').update(root).update(lockOf(root)).digest('hex').slice(0, 12);
  const folder = join(cache, `released-${RELEASE}-${key}`);
  if (!existsSync(folder)) {
    if (spawnSync('git', ['-C', root, 'cat-file', '-e', `${RELEASE}^{commit}`]).status !== 0) {
      throw new Missing(
        `The tests of upgrades build the commit ${RELEASE}, which git cannot find in ${root}. ` +
          'In a shallow clone, run "git fetch --unshallow". Otherwise install git and clone the repository.',
      );
    }
    console.error(`Building the released Albumen, ${RELEASE}…`);
    publish(folder, build);
  }
  return join(folder, 'bin/albumen.mjs');
}
