import electronLog from 'electron-log/node.js';
import type { Log } from './log.ts';

const MAX_SIZE = 1024 * 1024;

/** When the file is full it becomes `albumen.old.log`, in place of the one before. */
export function logToFile(log: Log): void {
  const logger = electronLog.create({ logId: log.file });
  logger.transports.console.level = 'error';
  // Otherwise it looks for a package.json in the current directory, and writes nothing if there is none.
  logger.transports.file.setAppName('Albumen');
  Object.assign(logger.transports.file, {
    resolvePathFn: () => log.file,
    maxSize: MAX_SIZE,
    writeOptions: { flag: 'a', mode: 0o600, encoding: 'utf8' },
  });
  log.output = logger;
}
