import { cardOf } from '../paths.ts';
import type { Shell } from './shell.ts';
import { ANDROID_11, absolute, phonePath } from './storage.ts';

const FILES = 'content://media/external/file';
const SCAN = 'content call --uri content://media --method';
const BROADCAST = 'am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d';

/** Each `content` command starts a Java runtime, so past this many files one scan of the volume is quicker. */
const MOST_SINGLE_SCANS = 16;

/** Android's index of photos. It finds changes by itself in the end, so its refusals are not errors. */
export class Gallery {
  readonly #shell: Shell;
  readonly #sdk: number;
  #favourites = new Set<string>();
  /** Files that replaced a favourite, to be marked once the gallery knows them. */
  readonly #pendingFavourites = new Set<string>();

  constructor(shell: Shell, sdk: number) {
    this.#shell = shell;
    this.#sdk = sdk;
  }

  async favourites(): Promise<Set<string>> {
    const query = `content query --uri ${FILES} --projection _data --where is_favorite=1`;
    // Before Android 11 it runs `true`, so that it still rejects once the phone is gone.
    const { stdout } = await this.#shell(this.#sdk >= ANDROID_11 ? query : 'true');
    const rows = stdout.split(/^Row: \d+ _data=/m).slice(1);
    this.#favourites = new Set(rows.map((row) => phonePath(row.replace(/\n$/, ''))));
    return new Set(this.#favourites);
  }

  /** Uses the last result of `favourites`, because asking again would slow every swap. */
  moveFavourite(oldPath: string, newPath: string): void {
    if (!this.#favourites.delete(oldPath)) return;
    this.#favourites.add(newPath);
    this.#pendingFavourites.add(newPath);
  }

  async announce(paths: string[]): Promise<void> {
    const files = [...new Set(paths.map(absolute))];
    if (this.#sdk < ANDROID_11) {
      const uris = files.map((file) => `file://${file.split('/').map(encodeURIComponent).join('/')}`);
      return this.#forEach(BROADCAST, uris);
    }
    if (files.length <= MOST_SINGLE_SCANS) await this.#forEach(`${SCAN} scan_file --arg`, files);
    else await this.#forEach(`${SCAN} scan_volume --arg`, [...new Set(files.map(volumeName))]);

    const pending = paths.filter((path) => this.#pendingFavourites.delete(path));
    // SQL escapes a quote by doubling it.
    const conditions = pending.map((path) => `_data='${absolute(path).replaceAll("'", "''")}'`);
    await this.#forEach(`content update --uri ${FILES} --bind is_favorite:i:1 --where`, conditions);
  }

  async #forEach(command: string, names: string[]): Promise<void> {
    if (names.length > 0) await this.#shell(`xargs -0 -n 1 ${command}`, { names });
  }
}

function volumeName(file: string): string {
  return cardOf(file)?.slice('/storage/'.length).toLowerCase() ?? 'external_primary';
}
