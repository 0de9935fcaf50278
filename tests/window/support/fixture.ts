import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { supplyDisplay } from '../../../scripts/setup/display.mjs';
import { onPath } from '../../../scripts/setup/system.mjs';
import { LONG_AGO, writeAt } from '../../support/files.ts';
import { freePort } from '../../support/ports.ts';
import { type RigPhone, rigSkipReason, startRigPhone } from '../../support/rig.ts';
import { startTestServer } from '../../support/server.ts';
import { pathWithIdleAdb } from './idle-adb.ts';
import { LIGHT_FLAGS, launchWindow, type Window } from './launch.ts';

export { expect };

interface Place {
  dir: string;
  home: string;
  library: string;
  /** An environment that leaves the library to the settings, and its default place in `dir`. */
  defaultLibrary: Record<string, string | undefined>;
  /** A folder to use as a phone, and a way to fill it. */
  folder: string;
  put(path: string, bytes: Uint8Array | string, mtime?: number): void;
}

interface LaunchOptions {
  /** Added to the environment: a rig's `env`, say. Without one the window has no adb. */
  env?: Record<string, string | undefined>;
  /** Leaves the first-run guide showing. */
  guide?: boolean;
  /** The library's folder is reached only through a server. */
  onServer?: boolean;
  /** Allows `letDaysPass`. */
  clock?: boolean;
}

interface Fixtures {
  place: Place;
  /** The real adbd, plugged in. */
  rig: RigPhone;
  rigOptions: Parameters<typeof startRigPhone>[0];
  /** Opens the real window on `place`. It is closed, and checked for uncaught errors, after the test. */
  launch(options?: LaunchOptions): Promise<Window>;
}

export const test = base.extend<Fixtures, { display: undefined }>({
  // Each worker has a display of its own, where no other's window can take the focus.
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { parallelIndex }) => {
      if (parallelIndex > 0 && onPath('Xvfb')) {
        delete process.env.DISPLAY;
        delete process.env.WAYLAND_DISPLAY;
        await supplyDisplay();
      }
      await use(undefined);
    },
    { scope: 'worker', auto: true },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  place: async ({}, use) => {
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-window-')));
    const folder = join(dir, 'Old phone');
    mkdirSync(folder);
    const put = (path, bytes, mtime = LONG_AGO) => writeAt(folder, path, bytes, mtime);
    await use({
      dir,
      home: join(dir, 'home'),
      library: join(dir, 'library'),
      defaultLibrary: { ALBUMEN_LIBRARY: undefined, HOME: dir },
      folder,
      put,
    });
    rmSync(dir, { recursive: true, force: true });
  },

  rigOptions: [{}, { option: true }],

  rig: async ({ rigOptions }, use) => {
    test.skip(Boolean(rigSkipReason), rigSkipReason || '');
    const rig = await startRigPhone({ plain: true, ...rigOptions });
    await use(rig);
    await rig.stop();
  },

  launch: async ({ place }, use) => {
    const opened: Window[] = [];
    const PATH = pathWithIdleAdb(place.dir);
    let server: Awaited<ReturnType<typeof startTestServer>> | undefined;

    await use(async ({ env, guide, onServer, clock } = {}) => {
      if (onServer) server ??= await startTestServer({ folder: place.library });
      const window = await launchWindow(
        {
          ALBUMEN_HOME: place.home,
          ALBUMEN_LIBRARY: server?.url ?? place.library,
          ALBUMEN_TOKEN: server?.token,
          ANDROID_ADB_SERVER_PORT: String(await freePort()),
          PATH,
          ...env,
        },
        clock ? [...LIGHT_FLAGS, '--require', join(import.meta.dirname, 'clock.cjs')] : LIGHT_FLAGS,
      );
      opened.push(window);
      if (!guide) await window.call('app.save', { guideSeen: true });
      return window;
    });
    for (const window of opened) await window.close();
    await server?.close();
    expect(opened.flatMap((window) => window.errors)).toEqual([]);
  },
});
