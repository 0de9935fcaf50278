import { createRequire } from 'node:module';
import { _electron } from '@playwright/test';
import { packagePath } from '../../../src/common/package-path.ts';
import type { CallName, InputOf, OutputOf } from '../../../src/shared/ipc/contract.ts';

export const electronPath = (): string => createRequire(import.meta.url)('electron');

/** These flags save a process, and the drawing of spinners. */
export const LIGHT_FLAGS = ['--disable-gpu', '--in-process-gpu', '--force-prefers-reduced-motion'];

export type Window = Awaited<ReturnType<typeof launchWindow>>;

/** Opens the built app. `env` must name a home, a library or HOME, and an adb port of its own. */
export async function launchWindow(env: Record<string, string | undefined>, flags: string[] = []) {
  if (!env.ANDROID_ADB_SERVER_PORT) throw new Error('A test must not use the adb server of this computer.');
  const variables = Object.entries({ ...process.env, ...env, ELECTRON_RUN_AS_NODE: undefined });
  const electron = await _electron.launch({
    executablePath: electronPath(),
    // The switches keep it out of this computer's keychain.
    args: [...flags, packagePath(), '--password-store=basic', '--use-mock-keychain'],
    env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
    // Leaves light and dark to the app's own setting.
    colorScheme: null,
  });
  const page = await electron.firstWindow();
  /** Uncaught errors in the page. */
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  await page.locator('main').waitFor();

  return {
    electron,
    page,
    errors,

    /** Makes a call as the page would. Throws the failure's message. */
    async call<Name extends CallName>(name: Name, input?: InputOf<Name>): Promise<OutputOf<Name>> {
      const reply = await page.evaluate(([name, input]) => window.albumen.call(name, input), [name, input]);
      if (!reply.ok) throw new Error(reply.failure.message);
      return reply.value;
    },

    /** From now on the system's folder dialog, which Playwright cannot press, answers with this one. */
    async pickFolder(dir: string) {
      await electron.evaluate(({ dialog }, dir) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [dir] });
      }, dir);
    },

    /** For the service, in a window launched with `clock`. */
    letDaysPass: (days: number) =>
      electron.evaluate((_, days) => new BroadcastChannel('clock').postMessage(days), days),

    async resize(width: number, height: number) {
      const handle = await electron.browserWindow(page);
      await handle.evaluate((window, size) => window.setContentSize(...size), [width, height]);
      await page.waitForFunction((width) => innerWidth === width, width);
    },

    /** Presses the sidebar item whose words begin so. */
    goTo: (label: string | RegExp) =>
      page.getByRole('navigation').getByRole('button', { name: label }).first().click(),

    close: () => electron.close(),
  };
}
