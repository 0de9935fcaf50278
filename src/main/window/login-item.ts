import { app as electron } from 'electron';
import { IN_TRAY_FLAG, type LoginItem } from '../service/desktop.ts';

/** Only Windows passes arguments, and it finds the item again only by the same ones. */
function command(): { args: string[] } {
  return { args: electron.isPackaged ? [IN_TRAY_FLAG] : [`"${electron.getAppPath()}"`, IN_TRAY_FLAG] };
}

export const loginItem: LoginItem = {
  startsAtLogin: async () => electron.getLoginItemSettings(command()).openAtLogin,
  setStartAtLogin: async (openAtLogin) => electron.setLoginItemSettings({ ...command(), openAtLogin }),
};

export function startsInTray(): boolean {
  if (process.argv.includes(IN_TRAY_FLAG)) return true;
  return process.platform === 'darwin' && electron.getLoginItemSettings().wasOpenedAtLogin;
}
