import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export function homeFolder(): string {
  return resolve(process.env.ALBUMEN_HOME || envPaths('Albumen', { suffix: '' }).data);
}

/** Outside the home, whose reserve is for a full disk. */
export function compileCacheFolder(): string {
  return join(envPaths('Albumen', { suffix: '' }).cache, 'compiled');
}

export function logFileIn(home: string): string {
  return join(home, 'logs', 'albumen.log');
}
