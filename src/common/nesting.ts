import { realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';

/** By file number, which also sees through a link or a bind mount. */
function identityOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => (ino === 0n ? realpath(path) : `${dev} ${ino}`),
    () => resolve(path),
  );
}

/** The path and each folder that it is in, with links resolved. It need not exist. */
export async function* outwardsFrom(start: string): AsyncIterable<string> {
  for (
    let path = resolve(start), previous = '';
    path !== previous;
    [previous, path] = [path, dirname(path)]
  ) {
    path = await realpath(path).catch(() => path);
    yield path;
  }
}

/** Whether a path on this computer is `outer` itself or lies within it. Neither need exist. */
export async function isInside(path: string, outer: string): Promise<boolean> {
  const wanted = await identityOf(outer);
  for await (const each of outwardsFrom(path)) if ((await identityOf(each)) === wanted) return true;
  return false;
}

export async function overlap(a: string, b: string): Promise<boolean> {
  return (await isInside(a, b)) || isInside(b, a);
}
