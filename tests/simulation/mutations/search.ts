import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** For each mutation, by its breach, a seed whose history catches it. `npm run mutate` writes it. */
export const SEEDS_FILE = join(import.meta.dirname, 'seeds.json');

/** Starts the process in which mutated code runs. It makes one search at a time. */
export function startSearcher() {
  const args = ['--disable-warning=ExperimentalWarning', join(import.meta.dirname, 'mutated.ts')];
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    /** The first seed in the range whose history is a violation under a mutation. */
    async find(breach: string, first: number, last: number) {
      child.stdin.write(`${JSON.stringify([breach, first, last])}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`The search ended at “${breach}”.`);
      return JSON.parse(value) as { seed: number; violation: string } | null;
    },
    stop: () => void child.kill(),
  };
}
