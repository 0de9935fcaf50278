import { rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import { AlbumenError } from '../../../shared/errors.ts';

/** The system's store of secrets, which only the window can reach. */
export interface Keychain {
  /** Null where the system has none. */
  seal(secret: string): Promise<string | null>;
  /** Null if it is locked, or no longer has the key. */
  unseal(sealed: string): Promise<string | null>;
}

const fileSchema = z.object({
  format: z.literal(1),
  url: z.string(),
  sealed: z.boolean(),
  token: z.string(),
});

export type TokenPlace = 'keychain' | 'file';

/** The token of one server. It is given out for that address only. */
export class TokenStore {
  readonly #file: string;
  readonly #keychain: Keychain | undefined;

  constructor(dir: string, keychain?: Keychain, name = 'token.json') {
    this.#file = join(dir, name);
    this.#keychain = keychain;
  }

  get hasKeychain(): boolean {
    return this.#keychain !== undefined;
  }

  placeOf(url: string): TokenPlace | null {
    const saved = this.#saved(url);
    return saved ? (saved.sealed ? 'keychain' : 'file') : null;
  }

  async read(url: string): Promise<string> {
    const saved = this.#saved(url);
    if (!saved) {
      throw unavailable(
        `There is no token for ${url}.`,
        'Connect to it in the window, or set ALBUMEN_TOKEN.',
      );
    }
    if (!saved.sealed) return saved.token;
    if (!this.#keychain) {
      throw unavailable(
        `The token for ${url} is in the system’s keychain, which only the window can open.`,
        'Set ALBUMEN_TOKEN to use this library from the command line.',
      );
    }
    const token = await this.#keychain.unseal(saved.token);
    if (token !== null) return token;
    throw unavailable(
      `The system’s keychain did not give the token for ${url}.`,
      'Unlock the keychain and restart Albumen, or connect to the server again.',
    );
  }

  async save(url: string, token: string): Promise<void> {
    const sealed = (await this.#keychain?.seal(token)) ?? null;
    const saved: z.infer<typeof fileSchema> = {
      format: 1,
      url,
      sealed: sealed !== null,
      token: sealed ?? token,
    };
    await writeFileAtomic(this.#file, `${JSON.stringify(saved)}\n`, { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.#file, { force: true });
  }

  /** A file that cannot be read holds no token, and is never quoted in an error. */
  #saved(url: string): z.infer<typeof fileSchema> | undefined {
    const saved = readJson(this.#file, fileSchema);
    return saved?.url === url ? saved : undefined;
  }
}

function unavailable(message: string, advice: string): AlbumenError {
  return new AlbumenError('library-unavailable', message, advice);
}
