import { Mutex } from 'async-mutex';
import { folderOf } from '../../sync/paths.ts';
import { galleryFailed } from '../failures.ts';
import type { Shell, ShellResult } from './shell.ts';
import { ANDROID_11, absolute, phonePath } from './storage.ts';

const FILES = 'content://media/external/file';
const FAVOURITES = `content query --uri ${FILES} --projection _data --where is_favorite=1`;
const STAR = `content update --uri ${FILES} --bind is_favorite:i:1 --where`;
const SCAN = 'content call --uri content://media --method scan_file --arg';
const BROADCAST = 'am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d';

/** Each `content` command starts a Java runtime, so past this many files one scan of their folder is quicker. */
const MOST_SINGLE_SCANS = 2;
/** Keeps one argument well under Linux's 128 KiB. */
const MOST_STARS_A_CALL = 200;

/** Android's index of photos. */
export class Gallery {
  readonly #shell: Shell;
  readonly #sdk: number;
  /** Android scans under one lock, so a second scan would only hold a shell. */
  readonly #announcing = new Mutex();

  constructor(shell: Shell, sdk: number) {
    this.#shell = shell;
    this.#sdk = sdk;
  }

  async favourites(): Promise<Set<string> | null> {
    if (this.#sdk < ANDROID_11) {
      // So that it still rejects once the phone is gone.
      await this.#shell('true');
      return new Set();
    }
    const result = await this.#shell(FAVOURITES);
    if (hasFailed(result)) return null;
    if (result.stdout === 'No result found.\n') return new Set();
    const rows = [...result.stdout.matchAll(/Row: \d+ _data=(\/.+)\n/gy)];
    const isWhole = rows.length > 0 && rows.map(([row]) => row).join('') === result.stdout;
    return isWhole ? new Set(rows.map(([, file = '']) => phonePath(file))) : null;
  }

  announce(paths: string[], starred: string[]): Promise<void> {
    return this.#announcing.runExclusive(async () => {
      const files = [...new Set(paths.map(absolute))];
      if (this.#sdk < ANDROID_11)
        return this.#forEach(BROADCAST, files.map(fileUri), /^Broadcast completed/gm);
      const targets = [...Map.groupBy(files, folderOf)].flatMap(([folder, inside]) =>
        inside.length > MOST_SINGLE_SCANS ? folder : inside,
      );
      await this.#forEach(SCAN, targets, /^Result: /gm);
      await this.#forEach(STAR, conditionsFor(starred));
    });
  }

  /** A loop, because Android 8's `xargs -0 -n 1` drops every second name. */
  async #forEach(command: string, names: string[], success?: RegExp): Promise<void> {
    if (names.length === 0) return;
    const script = `while IFS= read -r -d '' name; do ${command} "$name" </dev/null || exit; done`;
    const result = await this.#shell(script, { names });
    if (hasFailed(result) || (success && result.stdout.match(success)?.length !== names.length))
      throw galleryFailed(result.stderr || result.stdout);
  }
}

/** `content` exits with 0 after an error too. Other lines on stderr, such as the linker's warnings, are harmless. */
function hasFailed({ code, stderr }: ShellResult): boolean {
  return code !== 0 || /error|exception/i.test(stderr);
}

function fileUri(file: string): string {
  return `file://${file.split('/').map(encodeURIComponent).join('/')}`;
}

function conditionsFor(paths: string[]): string[] {
  // SQL escapes a quote by doubling it.
  const literals = paths.map((path) => `'${absolute(path).replaceAll("'", "''")}'`);
  const calls = Map.groupBy(literals, (_, index) => Math.floor(index / MOST_STARS_A_CALL));
  return [...calls.values()].map((some) => `_data IN (${some.join(',')})`);
}
