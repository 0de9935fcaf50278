import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cache, installFromConda, isRoot, onPath, publish } from './system.mjs';

/** PostgreSQL will not run as root, and the user it runs as instead cannot look into root's home. */
const prefix = join(isRoot && process.platform === 'linux' ? '/var/cache/albumen' : cache, 'storage');

export const storagePrograms = join(prefix, 'bin');

/** PostgreSQL and MinIO, for the server's tests. */
export function supplyStorage() {
  if (existsSync(prefix)) return;
  if (process.platform === 'win32' || !onPath('micromamba')) {
    console.error(
      'PostgreSQL and MinIO are installed with micromamba, so nothing will run against them here.',
    );
    return;
  }
  console.error(`Installing PostgreSQL and MinIO in ${prefix}…`);
  mkdirSync(dirname(prefix), { recursive: true });
  publish(prefix, (env) => {
    installFromConda(env, 'postgresql', 'minio-server');
    chmodSync(dirname(env), 0o755);
    return env;
  });
}
