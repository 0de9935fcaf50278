import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 20;

/** Flushes every disk, and resolves with the seconds that took. */
export function sync(): Promise<number> {
  return secondsOf(async () => execFileSync('sync'));
}

/** Seconds, with no earlier writes left for `work` to wait on. */
export async function time(work: () => Promise<unknown>): Promise<number> {
  await sync();
  return secondsOf(work);
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Megabytes: the highest sum of resident peaks over a process and its descendants, until `ended`. */
export async function peakMemory(pid: number, ended: Promise<unknown>): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, treePeak(pid));
  }, SAMPLE_MS);
  await ended.finally(() => clearInterval(timer));
  return peak / 1e6;
}

function treePeak(pid: number): number {
  try {
    const kibibytes = /^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + treePeak(Number(child)), Number(kibibytes) * 1024);
  } catch {
    // It ended while being read.
    return 0;
  }
}
