import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export function homeFolder(): string {
  return resolve(process.env.ALBUMEN_HOME || envPaths('Albumen', { suffix: '' }).data);
}

export function logFileIn(home: string): string {
  return join(home, 'logs', 'albumen.log');
}
