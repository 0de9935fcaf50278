import type { Status } from '../../../shared/ipc/app.ts';
import { isServer, normaliseLocation } from './location.ts';
import type { LibraryAddress } from './open-library.ts';
import type { SettingsFile } from './settings.ts';
import type { TokenPlace, TokenStore } from './tokens.ts';

/** Which library is in use, and with which token: by the environment, or else by what is saved. */
export class LibrarySetting {
  readonly #settings: SettingsFile;
  readonly #tokens: TokenStore;
  readonly #byDefault: () => string;

  constructor(settings: SettingsFile, tokens: TokenStore, byDefault: () => string) {
    this.#byDefault = byDefault;
    this.#settings = settings;
    this.#tokens = tokens;
  }

  location(): Status['library'] {
    const given = process.env.ALBUMEN_LIBRARY;
    const location = given ? normaliseLocation(given) : this.saved();
    return { location, onServer: isServer(location), fromEnvironment: !!given };
  }

  saved(): string {
    return normaliseLocation(this.#settings.current.library || this.#byDefault());
  }

  address(): LibraryAddress {
    const { location } = this.location();
    return { location, token: async () => this.#givenToken() || this.#tokens.read(location) };
  }

  tokenPlace(): TokenPlace | null {
    return this.#givenToken() ? null : this.#tokens.placeOf(this.location().location);
  }

  /** In the window, a server chosen there keeps its own token, and is never sent one meant for another. */
  #givenToken(): string | undefined {
    const { location, fromEnvironment } = this.location();
    const hasOwn = this.#tokens.hasKeychain && !fromEnvironment && this.#tokens.placeOf(location);
    return hasOwn ? undefined : process.env.ALBUMEN_TOKEN?.trim();
  }
}
