import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Cli, createCli, start } from '../../tests/support/cli.ts';
import { CAMERA, LONG_AGO } from '../../tests/support/files.ts';
import type { RigPhone } from '../../tests/support/rig.ts';
import { median, sync, time } from './measure.ts';

export const ALBUM = CAMERA;
export const ALBUM_ON_PHONE = `/sdcard/${ALBUM}`;

export const ELECTRON: string = createRequire(import.meta.url)('electron');

/** The command line on Electron's own Node, as the desktop packages run it. */
export function packagedCli(env: NodeJS.ProcessEnv = {}): Promise<Cli> {
  return createCli({ program: ELECTRON, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } });
}

/** Albumen distrusts a file that changed within seconds of its scan, as a real album's have not. */
const SETTLE_MS = 6000;

/** One benchmark's phone and scratch space. */
export class Stage {
  readonly phone: RigPhone;
  readonly #scale: number;
  readonly #runs: number;
  readonly #scratch = mkdtempSync(join(tmpdir(), 'albumen-bench-'));
  #cli: Cli | undefined;

  constructor(phone: RigPhone, scale: number, runs: number) {
    this.phone = phone;
    this.#scale = scale;
    this.#runs = runs;
    process.on('exit', this.#clear);
  }

  scaled(amount: number): number {
    return Math.max(1, Math.round(amount * this.#scale));
  }

  /** Fills the album with `count` files, and waits until they count as settled. */
  async fill(count: number, contentOf: (index: number) => Uint8Array, from = 0): Promise<void> {
    for (let index = from; index < count; index++) {
      this.phone.put(
        `${ALBUM}/IMG_${String(index).padStart(6, '0')}.jpg`,
        contentOf(index),
        LONG_AGO + index,
      );
    }
    await this.settle();
  }

  settle(): Promise<void> {
    return setTimeout(SETTLE_MS);
  }

  /** Albumen with a new home and library, and the album linked. The previous one's files are removed. */
  async freshAlbumen(): Promise<Cli> {
    this.#cli?.remove();
    const cli = await packagedCli(this.phone.env);
    this.#cli = cli;
    await cli.text('link', ALBUM);
    return cli;
  }

  /** Lends a folder on this computer, and removes it afterwards. */
  async withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
    const folder = mkdtempSync(join(this.#scratch, 'folder-'));
    return use(folder).finally(() => rmSync(folder, { recursive: true }));
  }

  /** Seconds to fill a new folder and flush it. It waits first, since memory that was just freed is cheaper to use. */
  timeInto(work: (folder: string) => Promise<unknown>): Promise<number> {
    return this.withFolder((folder) => this.settle().then(() => time(() => work(folder).then(sync))));
  }

  adb(...args: string[]): ReturnType<typeof start> {
    return start('adb', args, { ...process.env, ...this.phone.env });
  }

  /** Repeats a round that measures both sides, so that both meet the same conditions. */
  async medians<Name extends string>(
    round: () => Promise<Record<Name, number>>,
    runs = this.#runs,
  ): Promise<Record<Name, number>> {
    const rounds: Record<Name, number>[] = [];
    while (rounds.length < runs) rounds.push(await round());
    const names = Object.keys(rounds[0]) as Name[];
    const entries = names.map((name) => [name, median(rounds.map((figures) => figures[name]))]);
    return Object.fromEntries(entries);
  }

  async close(): Promise<void> {
    process.off('exit', this.#clear);
    this.#clear();
    await this.phone.stop();
  }

  readonly #clear = (): void => {
    this.#cli?.remove();
    rmSync(this.#scratch, { recursive: true, force: true });
  };
}
