import { mkdirSync, statSync } from 'node:fs';
import { attempt } from '../shared/attempt.ts';

/** `mkdir -p` for a folder that a person chose. Windows answers EPERM for a drive's root, though it exists. */
export function makeFolder(path: string, mode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    if (!attempt(() => statSync(path).isDirectory())) throw error;
  }
}
