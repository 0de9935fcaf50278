import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cache, install, installFromConda, isDebian12, isRoot, onPath, publish } from './system.mjs';

/** PostgreSQL will not run as root, and the user it runs as instead cannot look into root's home. */
const prefix = join(isRoot && process.platform === 'linux' ? '/var/cache/albumen' : cache, 'storage');

export const storagePrograms = join(prefix, 'bin');

export const pooler = join(dirname(prefix), 'pgbouncer');

/** PostgreSQL, MinIO and PgBouncer, for the server's tests. */
export function supplyStorage() {
  supplyServices();
  supplyPooler();
}

/** Unpacked, since installing Debian's package would start it as a service. conda-forge has none. */
function supplyPooler() {
  if (existsSync(pooler) || !isRoot || !isDebian12()) return;
  console.error(`Installing PgBouncer in ${pooler}…`);
  mkdirSync(dirname(pooler), { recursive: true });
  install('apt-get', ['update', '-qq']);
  publish(pooler, (env) => {
    const unpack =
      'cd "$0" && apt-get -qq download "$@" && for deb in *.deb; do dpkg-deb -x "$deb" . || exit; done';
    mkdirSync(env);
    install('sh', ['-c', unpack, env, 'pgbouncer', 'libc-ares2', 'libevent-2.1-7']);
    chmodSync(dirname(env), 0o755);
    return env;
  });
}

function supplyServices() {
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
