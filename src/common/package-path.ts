import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('albumen/package.json'));

/** A path inside the package, the same from source and from the build. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

export function readPackage(): { version: string; description: string } {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
}
