import { readFile } from 'node:fs/promises';
import { format } from 'node:util';
import electronLog from 'electron-log/node.js';

const MAX_SIZE = 1024 * 1024;

/** The window's log. When it is full it becomes `albumen.old.log`, in place of the one before. */
export class Log {
  readonly file: string;
  readonly #logger: ReturnType<typeof electronLog.create>;
  readonly #secrets = new Set<string>();

  constructor(file: string) {
    this.file = file;
    this.#logger = electronLog.create({ logId: file });
    this.#logger.transports.console.level = 'error';
    Object.assign(this.#logger.transports.file, {
      resolvePathFn: () => file,
      maxSize: MAX_SIZE,
      writeOptions: { flag: 'a', mode: 0o600, encoding: 'utf8' },
    });
  }

  /** From now on this text is never written, even where a server quotes it back in an error. */
  hide(secret: string | undefined): void {
    if (secret) this.#secrets.add(secret);
  }

  censor(text: string): string {
    return [...this.#secrets].reduce((left, secret) => left.replaceAll(secret, '[hidden]'), text);
  }

  write(level: 'info' | 'warn' | 'error', ...parts: unknown[]): void {
    this.#logger[level](this.censor(parts.map((part) => format(part)).join(' ')));
  }

  async lastLines(count: number): Promise<string[]> {
    const text = await readFile(this.file, 'utf8').catch(() => '');
    return text.trimEnd().split('\n').slice(-count);
  }
}
