import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/** Of a Unix socket's path, in bytes: macOS allows this, and Linux four more. */
const LONGEST_PATH = 103;
const FOLDER = 'socket';
/** The socket itself, or on Windows a file that holds the pipe's name. */
const NAME = 'window';
const usesPipes = process.platform === 'win32';

/** What to listen on or connect to, until it is disposed of. */
export interface Address extends Disposable {
  path: string;
}

export function socketFileIn(home: string): string {
  return join(home, FOLDER, NAME);
}

/** Undefined if no window has listened there. */
export function findAddress(home: string): Address | undefined {
  const file = socketFileIn(home);
  if (!existsSync(file)) return undefined;
  return usesPipes ? plain(readFileSync(file, 'utf8')) : shortEnough(home);
}

/** Only for the holder of the home's lock, who knows that any socket there was left by a window that died. */
export function newAddress(home: string): Address {
  const folder = join(home, FOLDER);
  rmSync(folder, { recursive: true, force: true });
  // The folder keeps others out from the start, which the socket's own mode cannot.
  mkdirSync(folder, { mode: 0o700 });
  if (usesPipes) {
    // All users share one space of pipe names, so a predictable one could be taken first.
    const pipe = `\\\\.\\pipe\\albumen-${randomUUID()}`;
    writeFileSync(socketFileIn(home), pipe);
    return plain(pipe);
  }
  if (statSync(folder).mode & 0o077) throw new Error(`The disk of ${folder} cannot keep other users out.`);
  return shortEnough(home);
}

export function restrictToOwner(home: string): void {
  chmodSync(socketFileIn(home), 0o600);
}

function plain(path: string): Address {
  return { path, [Symbol.dispose]: () => {} };
}

/** The limit is on the path that is given, so a private link reaches a socket in a home of any depth. */
function shortEnough(home: string): Address {
  if (Buffer.byteLength(socketFileIn(home)) <= LONGEST_PATH) return plain(socketFileIn(home));
  // Not TMPDIR, which can be long itself.
  const folder = mkdtempSync('/tmp/albumen-');
  const link = join(folder, 'home');
  symlinkSync(home, link);
  return {
    path: socketFileIn(link),
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }),
  };
}
