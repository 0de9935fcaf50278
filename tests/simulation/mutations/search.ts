import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** For each mutation, by its breach, a seed whose history catches it. `npm run mutate` writes it. */
export const SEEDS_FILE = join(import.meta.dirname, 'seeds.json');

/** The first seed in the range whose history is a violation under a mutation, which takes a new process. */
export async function findCatchingSeed(breach: string, first: number, last: number) {
  const args = [join(import.meta.dirname, 'mutated.ts'), breach, String(first), String(last)];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  return stdout ? (JSON.parse(stdout) as { seed: number; violation: string }) : undefined;
}
