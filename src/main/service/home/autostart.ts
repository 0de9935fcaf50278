// Electron's login items cover macOS and Windows. Linux desktops start the entries in the XDG autostart folder.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { packagePath } from '../../../common/package-path.ts';
import { causeOf, misuse } from '../../../shared/errors.ts';
import { IN_TRAY_FLAG, type LoginItem } from '../desktop.ts';

/** How desktops' own settings turn an entry off. */
const TURNED_OFF = /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$/m;

function entryFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'albumen.desktop');
}

/** One argument of `Exec`: quoted, and then escaped as any value of the file is. */
function quoted(word: string): string {
  const inQuotes = `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return inQuotes.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

function entry(): string {
  const { ALBUMEN_HOME } = process.env;
  // The launcher runs alike under Node and under a package's own Electron.
  const words = [
    'ELECTRON_RUN_AS_NODE=1',
    `ALBUMEN_WINDOW_FLAGS=${IN_TRAY_FLAG}`,
    ...(ALBUMEN_HOME ? [`ALBUMEN_HOME=${resolve(ALBUMEN_HOME)}`] : []),
    process.execPath,
    packagePath('bin', 'albumen.mjs'),
  ];
  return `[Desktop Entry]\nType=Application\nName=Albumen\nExec=env ${words.map(quoted).join(' ')}\n`;
}

export const autostartEntry: LoginItem = {
  startsAtLogin: async () => existsSync(entryFile()) && !TURNED_OFF.test(readFileSync(entryFile(), 'utf8')),
  async setStartAtLogin(on) {
    const file = entryFile();
    try {
      if (!on) return rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, entry());
    } catch (cause) {
      const advice = 'Check that its folder can be written to.';
      throw misuse(`${file} cannot be changed: ${causeOf(cause)}.`, advice, { cause });
    }
  },
};
