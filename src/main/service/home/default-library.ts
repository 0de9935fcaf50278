import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import { attempt } from '../../../shared/attempt.ts';
import { writeJson } from './json-file.ts';

const remembered = z.object({ format: z.literal(1), location: z.string().min(1) });

/**
 * Where the library is when no setting says: `Albumen` in the system's Pictures folder. The answer is kept in the
 * home, so that both fronts agree, and a Pictures folder that is moved later does not lead to a new library.
 */
export function defaultLibrary(homeDir: string, wasUsed: (location: string) => boolean): string {
  const file = join(homeDir, 'default-library.json');
  const known = readJson(file, remembered);
  if (known) return known.location;
  const usual = join(homedir(), 'Pictures', 'Albumen');
  if (wasUsed(usual) || existsSync(join(usual, '.albumen'))) return usual;
  const pictures = picturesFolder();
  const location = pictures ? join(pictures, 'Albumen') : usual;
  if (location !== usual) writeJson(file, { format: 1, location });
  return location;
}

/** Undefined where the system names none. On macOS it is always `~/Pictures`. */
function picturesFolder(): string | undefined {
  if (process.platform === 'darwin') return undefined;
  const folder = attempt(process.platform === 'win32' ? knownFolder : xdgFolder) ?? '';
  // XDG turns a folder off by pointing it at the home folder.
  return isAbsolute(folder) && resolve(folder) !== resolve(homedir()) ? folder : undefined;
}

function xdgFolder(): string {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  const lines = readFileSync(join(config, 'user-dirs.dirs'), 'utf8');
  const [, inHome, path = ''] =
    [...lines.matchAll(/^\s*XDG_PICTURES_DIR\s*=\s*"(\$HOME(?=[/"]))?((?:[^"\\]|\\.)*)"/gm)].at(-1) ?? [];
  return (inHome ? homedir() : '') + path.replace(/\\(.)/g, '$1');
}

function knownFolder(): string {
  const script =
    "[Console]::OutputEncoding = [Text.Encoding]::UTF8; [Environment]::GetFolderPath('MyPictures')";
  const options = { encoding: 'utf8', windowsHide: true, timeout: 20_000 } as const;
  return execFileSync(
    'powershell.exe',
    ['-NoProfile', '-NonInteractive', '-Command', script],
    options,
  ).trim();
}
