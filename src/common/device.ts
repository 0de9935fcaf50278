import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, parse, sep } from 'node:path';
import { attempt } from '../shared/attempt.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const ESCAPED = /\\([0-7]{3})/g;

/**
 * The disk that holds a folder, or the host of a URL. Null if the folder is not there. Names are only for
 * comparing at one moment: a disk may have another when it is next plugged in.
 */
export function deviceOf(location: string, root = '/'): string | null {
  if (/^https?:\/\//i.test(location)) {
    const url = URL.parse(location);
    return url && (LOOPBACK.test(url.hostname) ? `${hostname()}:${url.port}` : url.hostname);
  }
  return attempt(() => diskOf(realpathSync.native(location), root)) ?? null;
}

/** The type of the file system that holds a folder, on Linux. */
export function fileSystemOf(folder: string, root = '/'): string | undefined {
  return attempt(() => mountOf(realpathSync.native(folder), root)?.type);
}

/** Whether one failure could take both. Two devices that cannot be told are not taken for the same. */
export function isSameDevice(a: string | null, b: string | null): boolean {
  return a !== null && b !== null && a.split('+').some((disk) => b.split('+').includes(disk));
}

/** Linux says which disks lie under a partition, a logical volume or a subvolume. Elsewhere, only the volume is known. */
function diskOf(path: string, root: string): string {
  const { dev } = statSync(path, { bigint: true });
  if (process.platform !== 'linux') return `volume ${dev || parse(path).root}`;
  const major = ((dev >> 8n) & 0xfffn) | ((dev >> 32n) & 0xfffff000n);
  const minor = (dev & 0xffn) | ((dev >> 12n) & 0xffffff00n);
  const mount = attempt(() => mountOf(path, root));
  const source = mount?.source.startsWith('/dev/') && attempt(() => realpathSync(join(root, mount.source)));
  const disks =
    attempt(() => disksUnder(join(root, 'sys/dev/block', `${major}:${minor}`), root)) ??
    (source ? attempt(() => disksUnder(join(root, 'sys/class/block', basename(source)), root)) : undefined);
  if (disks) return [...new Set(disks)].sort().join('+');
  if (mount?.type === 'zfs') return `pool ${mount.source.split('/')[0]}`;
  return `volume ${mount?.number ?? `${major}:${minor}`}`;
}

function disksUnder(link: string, root: string): string[] {
  const found = realpathSync(link);
  const block = statSync(join(found, 'partition'), { throwIfNoEntry: false }) ? dirname(found) : found;
  const image = attempt(() => readFileSync(join(block, 'loop/backing_file'), 'utf8').trim());
  const host = image && deviceOf(image, root);
  if (host) return host.split('+');
  const below = attempt(() => readdirSync(join(block, 'slaves'))) ?? [];
  if (below.length === 0) return [basename(block)];
  return below.flatMap((name) => disksUnder(join(block, 'slaves', name), root));
}

/** The innermost mount that holds the path. Of two at one place, the later hides the earlier. */
function mountOf(path: string, root: string): { number: string; type: string; source: string } | undefined {
  const unescaped = (text = ''): string =>
    text.replace(ESCAPED, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  return readFileSync(join(root, 'proc/self/mountinfo'), 'utf8')
    .split('\n')
    .map((line) => {
      const [before = [], after = []] = line.split(' - ').map((half) => half.split(' '));
      const [type = '', source] = after;
      return { number: before[2] ?? '', point: unescaped(before[4]), type, source: unescaped(source) };
    })
    .filter(({ point }) => point !== '' && join(path, sep).startsWith(join(point, sep)))
    .sort((a, b) => a.point.length - b.point.length)
    .at(-1);
}
