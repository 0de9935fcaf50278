import { mkdirSync, statSync } from 'node:fs';

/** `mkdir -p` for a folder that a person chose. Windows answers EPERM for a drive's root, though it exists. */
export function makeFolder(path: string, mode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    if (!isFolder(path)) throw error;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
