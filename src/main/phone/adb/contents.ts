import { randomUUID } from 'node:crypto';
import { batches } from '../../../common/batches.ts';
import type { Algorithm } from '../../sync/phone.ts';
import { SHELLS_AT_ONCE, type Shell, splitRecords } from './shell.ts';
import { absolute, phonePath } from './storage.ts';

const SMALLEST_BATCH = 8;
const LARGEST_BATCH = 1000;

/** Shares the paths among a few shells, which a phone runs on different cores. */
async function inBatches(paths: string[], run: (batch: string[]) => Promise<void>): Promise<void> {
  const names = paths.map(absolute);
  const size = Math.min(LARGEST_BATCH, Math.max(SMALLEST_BATCH, Math.ceil(names.length / SHELLS_AT_ONCE)));
  await Promise.all(batches(names, size).map(run));
}

/**
 * `sha256sum` gives a folder the hash of an empty file, hence the test. The doubled slash, which no
 * path holds, marks where each name starts, so a newline in one cannot pass for another line.
 */
const HASH_EACH = `
while IFS= read -r -d '' file; do
  if [[ -f $file && ! -L $file ]]; then print -rN -- "/$file"; fi
done | xargs -0 -r -s 65536`;
const HASH_LINE = /([0-9a-f]{40,64}) {2}\/(\/.*?)\n(?=[0-9a-f]{40,64} {2}\/\/|$)/gs;

export async function hashFiles(
  shell: Shell,
  paths: string[],
  algorithm: Algorithm,
): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  await inBatches(paths, async (names) => {
    const { stdout } = await shell(`${HASH_EACH} ${algorithm}sum`, { names });
    for (const [, hash, name] of stdout.matchAll(HASH_LINE)) {
      if (hash && name) hashes.set(phonePath(name), hash);
    }
  });
  return hashes;
}

export async function peekFiles(
  shell: Shell,
  paths: string[],
  length: number,
): Promise<Map<string, Uint8Array>> {
  const starts = new Map<string, Uint8Array>();
  // Each file's bytes are followed by an exit code and a boundary that no file can know.
  const boundary = randomUUID();
  // Android 8's head cannot count bytes.
  const script = `
if head -c 1 /dev/null; then
  start() { head -c ${length} "$1"; }
else
  start() { dd if="$1" bs=${length} count=1; }
fi
while IFS= read -r -d '' file; do
  if [[ -f $file && ! -L $file ]] && start "$file"; then print -n 0${boundary}; else print -n 1${boundary}; fi
done 2>/dev/null`;
  await inBatches(paths, async (names) => {
    let index = 0;
    const onOutput = splitRecords(boundary, (record) => {
      const name = names[index++];
      const succeeded = record.toString('latin1', record.length - 1) === '0';
      if (name && succeeded) starts.set(phonePath(name), Buffer.from(record.subarray(0, -1)));
    });
    await shell(script, { names, onOutput });
  });
  return starts;
}
