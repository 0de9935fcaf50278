import { readFile } from 'node:fs/promises';
import { format } from 'node:util';

type Level = 'info' | 'warn' | 'error';

/** Keeps secrets out of what is logged. Until it is given an `output` it writes nothing. */
export class Log {
  readonly file: string;
  output: Record<Level, (line: string) => void> | undefined;
  readonly #secrets = new Set<string>();

  constructor(file: string) {
    this.file = file;
  }

  /** From now on this text is never written, even where a server quotes it back in an error. */
  hide(secret: string | undefined): void {
    if (secret) this.#secrets.add(secret);
  }

  censor(text: string): string {
    return [...this.#secrets].reduce((left, secret) => left.replaceAll(secret, '[hidden]'), text);
  }

  write(level: Level, ...parts: unknown[]): void {
    this.output?.[level](this.censor(parts.map((part) => format(part)).join(' ')));
  }

  async lastLines(count: number): Promise<string[]> {
    const text = await readFile(this.file, 'utf8').catch(() => '');
    return text.trimEnd().split('\n').slice(-count);
  }
}
