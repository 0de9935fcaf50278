import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { realSources } from '../../common/sources.ts';
import { AlbumenError, explain } from '../../shared/errors.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Activity } from '../db/activity.ts';
import type { AssetStore } from '../db/assets.ts';
import { type Index, openIndex } from '../db/index.ts';
import { type Albums, albumsOf } from '../sync/albums.ts';
import type { Engine } from '../sync/engine.ts';
import { homeFolder } from './folder.ts';
import { lockHome } from './lock.ts';
import { readSettings, writeSettings } from './settings.ts';

export type Access = 'read' | 'write';

/** This computer's index and settings. It opens whether or not the library does. */
export interface Home {
  readonly dir: string;
  readonly albums: Albums;
  readonly assets: AssetStore;
  readonly activity: Activity;
  settings(): Settings;
  saveSettings(patch: Partial<Settings>): Settings;
  libraryLocation(): { location: string; fromEnvironment: boolean };
  /** With `accept`, a person has chosen to use whichever library is there now, or to start one. */
  openEngine(options?: { accept?: boolean }): Promise<Engine>;
  close(): void;
}

/** One process at a time may `write`. Any number may `read` beside it. */
export function openHome(access: Access, dir: string = homeFolder()): Home {
  const settingsFile = join(dir, 'settings.json');
  let saved = readSettings(settingsFile);
  const { index, close } = openFiles(dir, access);
  const settings = (): Settings => saved;

  function libraryLocation(): ReturnType<Home['libraryLocation']> {
    const given = process.env.ALBUMEN_LIBRARY;
    const location = given || saved.library || join(homedir(), 'Pictures', 'Albumen');
    return {
      location: /^https?:\/\//i.test(location) ? location : resolve(location),
      fromEnvironment: !!given,
    };
  }

  return {
    dir,
    albums: albumsOf({ index, settings, sources: realSources }),
    assets: index.assets,
    activity: index.activity,
    settings,
    saveSettings(patch) {
      saved = writeSettings(settingsFile, { ...saved, ...patch });
      return saved;
    },
    libraryLocation,
    async openEngine({ accept = false } = {}) {
      const { openEngine } = await import('./open-engine.ts');
      return openEngine({ dir, index, access, settings, accept, location: libraryLocation().location });
    },
    close,
  };
}

function openFiles(dir: string, access: Access): { index: Index; close(): void } {
  const indexFile = join(dir, 'index.sqlite');
  let unlock: (() => void) | undefined;
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    if (access === 'write') unlock = lockHome(join(dir, 'lock'));
    const index = openIndex(indexFile);
    if (access === 'write') index.activity.markInterrupted();
    return {
      index,
      close() {
        index.sqlite.close();
        unlock?.();
      },
    };
  } catch (cause) {
    unlock?.();
    if (cause instanceof AlbumenError) throw cause;
    const corrupt = cause instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(cause.code);
    const advice = corrupt
      ? `Delete ${indexFile} and link your albums again. It holds no photos, and none is sent twice.`
      : 'Check that the folder can be written to and has space, or set ALBUMEN_HOME to another.';
    throw new AlbumenError('misuse', `The index in ${dir} cannot be opened: ${explain(cause)}.`, advice, {
      cause,
    });
  }
}
