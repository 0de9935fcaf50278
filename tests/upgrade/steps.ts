import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type Cli, outputOf, start } from '../support/cli.ts';

const NODE_OPTIONS = `--import=${new URL('kill-at-step.mjs', import.meta.url)}`;

function startCounted(cli: Cli, args: string[], env: NodeJS.ProcessEnv) {
  return start(process.execPath, cli.words(...args).slice(1), { ...cli.env, NODE_OPTIONS, ...env });
}

/** Runs a command to its end, and lists the steps by which it changed files and databases. */
export async function stepsOf(cli: Cli, args: string[]): Promise<string[]> {
  const STEPS_FILE = join(cli.dir, 'steps.json');
  await outputOf(startCounted(cli, args, { STEPS_FILE }));
  return JSON.parse(readFileSync(STEPS_FILE, 'utf8'));
}

/** Runs a command, and kills it just before that step, counted from 1. False if it ended first. */
export async function killAt(cli: Cli, args: string[], step: number) {
  const { code, signal, stderr } = await startCounted(cli, args, { KILL_AT_STEP: String(step) }).ended;
  if (signal !== 'SIGKILL') expect(code, stderr).toBe(0);
  return signal === 'SIGKILL';
}
