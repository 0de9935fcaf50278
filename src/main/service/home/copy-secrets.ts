import { hash } from 'node:crypto';
import type { CopySecret } from '../../../shared/copies.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import { type Keychain, TokenStore } from './tokens.ts';

interface Named {
  id: string;
  location: string;
}

/** The token or the keys of each second copy, kept as the library's token is. */
export class CopySecrets {
  readonly #dir: string;
  readonly #keychain: Keychain | undefined;

  constructor(dir: string, keychain?: Keychain) {
    this.#dir = dir;
    this.#keychain = keychain;
  }

  /** Rejects with `copy-unavailable` if it is lost, or in a keychain that cannot be opened. */
  async read(copy: Named): Promise<CopySecret> {
    const store = this.#storeOf(copy);
    try {
      return JSON.parse(await store.read(copy.location));
    } catch {
      const [what, advice] =
        store.placeOf(copy.location) === 'keychain'
          ? [
              'is in the system’s keychain',
              'Open Albumen’s window with the keychain unlocked, or add the copy again.',
            ]
          : ['is lost', 'Add the copy again.'];
      const message = `What opens the second copy at ${copy.location} ${what}.`;
      throw new AlbumenError('copy-unavailable', message, advice);
    }
  }

  save(copy: Named, secret: CopySecret): Promise<void> {
    return this.#storeOf(copy).save(copy.location, JSON.stringify(secret));
  }

  remove(copy: Named): void {
    this.#storeOf(copy).remove();
  }

  /** A server chooses its own id, so the id is not fit for a file's name. */
  #storeOf({ id }: Named): TokenStore {
    return new TokenStore(this.#dir, this.#keychain, `token-${hash('sha256', id).slice(0, 16)}.json`);
  }
}
