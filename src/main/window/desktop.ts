import { type BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import { CHANGE_CHANNEL } from '../../shared/ipc/channels.ts';
import type { Desktop } from '../service/desktop.ts';
import { Indicators } from './indicators.ts';
import { keychain } from './keychain.ts';
import { loginItem } from './login-item.ts';

export function desktopOf(window: BrowserWindow): Desktop {
  const indicators = new Indicators(window);
  return {
    ...keychain,
    ...loginItem,
    async changed(topics) {
      if (!window.isDestroyed()) window.webContents.send(CHANGE_CHANNEL, topics);
    },
    setState: async (state) => indicators.setState(state),
    notify: async (notice) => indicators.notify(notice),
    async chooseFolder(title) {
      const options: OpenDialogOptions = { title, properties: ['openDirectory', 'createDirectory'] };
      return (await dialog.showOpenDialog(window, options)).filePaths[0];
    },
    showInFolder: async (path) => shell.showItemInFolder(path),
    async openFile(path) {
      const problem = await shell.openPath(path);
      if (problem) throw new Error(`It could not be opened: ${problem}. Use Show in folder instead.`);
    },
    copyText: async (text) => clipboard.writeText(text),
  };
}
