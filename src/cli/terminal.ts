import { createInterface } from 'node:readline/promises';
import { jsonPieces } from './json.ts';

const PIPE_SIZE = 64 * 1024;

/** Characters that could move the cursor, restyle a terminal or reorder a line. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const CLEAR_LINE = '\r\x1b[K';

let statusShown = false;

/** Spells control characters out as JSON does, so that a file's name can only ever be text. */
function neutralise(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The command's result, on standard output. */
export function print(lines: readonly string[]): void {
  write(process.stdout, lines);
}

/** The same, as one line of JSON. It is written in pieces, since a plan can run to a hundred megabytes. */
export function printJson(value: unknown): void {
  clearStatus();
  let unwritten = '';
  for (const piece of jsonPieces(value)) {
    unwritten += neutralise(piece);
    // A short answer arrives whole, for a script that reads it while `serve` runs on.
    if (unwritten.length < PIPE_SIZE) continue;
    process.stdout.write(unwritten);
    unwritten = '';
  }
  process.stdout.write(`${unwritten}\n`);
}

/** Warnings, advice and errors, on standard error. */
export function tell(lines: readonly string[]): void {
  write(process.stderr, lines);
}

/** Shows one line that the next output replaces, and only on a terminal. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY) return;
  // With wrapping off, a long line stays one line whatever the width of its characters.
  process.stderr.write(`${CLEAR_LINE}\x1b[?7l${neutralise(text)}\x1b[?7h`);
  statusShown = true;
}

export function showProgress(label: string): (done: number, total: number) => void {
  return (done, total) => showStatus(`${label} ${done}/${total}`);
}

export function clearStatus(): void {
  if (statusShown) process.stderr.write(CLEAR_LINE);
  statusShown = false;
}

/** Anything but a yes is a no, Ctrl-C and Ctrl-D included. */
export async function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${question} [y/N] `).catch(() => '');
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

function write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  clearStatus();
  if (lines.length > 0) stream.write(`${lines.map(neutralise).join('\n')}\n`);
}
