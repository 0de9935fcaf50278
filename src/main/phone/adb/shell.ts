import pLimit from 'p-limit';
import type { Link } from './link.ts';

// Shell v2 frames are a kind, a little-endian length and that many bytes: adb's shell_protocol.h.
const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;
const EXIT = 3;
const CLOSE_STDIN = 4;
const INPUT_FRAME = 32 * 1024;
const STDERR_KEPT = 4096;

export const SHELLS_AT_ONCE = 4;

export interface ShellOptions {
  /** Goes to stdin, each ended by a NUL. */
  names?: string[];
  /** Takes stdout as it arrives, in place of `ShellResult.stdout`. */
  onOutput?: (chunk: Buffer) => void;
  /** The idle timeout. */
  timeoutTicks?: number;
}

export interface ShellResult {
  code: number;
  stdout: string;
  stderr: string;
}

export type Shell = (script: string, options?: ShellOptions) => Promise<ShellResult>;

/** Runs scripts on the phone. One that ends without an exit code rejects with `phone-unavailable`. */
export function createShell(link: Link): Shell {
  const limit = pLimit(SHELLS_AT_ONCE);
  return (script, options = {}) => limit(run, link, script, options);
}

/** Quotes text as one literal shell word. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Cuts a stream into records. What follows the last separator is never one. */
export function splitRecords(separator: string, onRecord: (record: Buffer) => void): (chunk: Buffer) => void {
  const mark = Buffer.from(separator);
  let rest: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const data = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    let start = 0;
    let end = data.indexOf(mark, Math.max(0, rest.length - mark.length));
    for (; end >= 0; end = data.indexOf(mark, start)) {
      onRecord(data.subarray(start, end));
      start = end + mark.length;
    }
    rest = data.subarray(start);
  };
}

async function run(link: Link, script: string, options: ShellOptions): Promise<ShellResult> {
  const wire = await link.open(`shell,v2,raw:${script}`, options.timeoutTicks);
  try {
    const input = Buffer.from((options.names ?? []).map((name) => `${name}\0`).join(''));
    for (let start = 0; start < input.length; start += INPUT_FRAME) {
      const part = input.subarray(start, start + INPUT_FRAME);
      wire.write(frameHeader(STDIN, part.length), part);
    }
    // Writing to a script that has already ended could reset the connection and lose its output.
    if (options.names) wire.write(frameHeader(CLOSE_STDIN, 0));

    const output: Buffer[] = [];
    const onOutput = options.onOutput ?? ((chunk: Buffer): void => void output.push(chunk));
    let stderr = '';
    for (;;) {
      const header = await wire.read(5);
      const data = await wire.read(header.readUInt32LE(1));
      if (header[0] === EXIT)
        return { code: data.readUInt8(), stdout: Buffer.concat(output).toString(), stderr };
      if (header[0] === STDOUT) onOutput(data);
      if (header[0] === STDERR && stderr.length < STDERR_KEPT) stderr += data.toString();
    }
  } finally {
    wire.close();
  }
}

function frameHeader(kind: number, length: number): Buffer {
  const header = Buffer.alloc(5, kind);
  header.writeUInt32LE(length, 1);
  return header;
}
