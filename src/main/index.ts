import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type BrowserWindow, app as electron, shell } from 'electron';
import { CHANGE_CHANNEL } from '../shared/ipc/channels.ts';
import { App } from './app/app.ts';
import { answerMedia } from './app/picture-requests.ts';
import { homeFolder } from './home/home.ts';
import { serveCalls } from './ipc/serve.ts';
import { chooseFolder } from './window/choose-folder.ts';
import { openMainWindow } from './window/main-window.ts';
import { declareProtocol, serveProtocol } from './window/protocol.ts';

async function start(): Promise<void> {
  let window: BrowserWindow | undefined;
  const app = new App({
    cacheDir: join(electron.getPath('userData'), 'pictures'),
    desktop: { chooseFolder, showInFolder: async (path) => shell.showItemInFolder(path) },
    onChange: (topics) => {
      if (window?.isDestroyed() === false) window.webContents.send(CHANGE_CHANNEL, topics);
    },
  });

  electron.on('second-instance', () => {
    if (window?.isDestroyed() !== false) return;
    if (window.isMinimized()) window.restore();
    window.show();
  });
  electron.on('window-all-closed', () => electron.quit());
  // Files under way are finished, and the run recorded, before the process ends.
  electron.on('will-quit', (event) => {
    event.preventDefault();
    void app.close().finally(() => electron.exit());
  });

  declareProtocol();
  await electron.whenReady();
  serveProtocol((request) => answerMedia(app, request));
  serveCalls(app);
  window = openMainWindow();
}

try {
  // Electron allows one instance for each data folder, so each home gets one window.
  const dataDir = join(homeFolder(), 'window');
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  electron.setPath('userData', dataDir);
} catch {
  // The home cannot be opened either, and the window will say why.
}
if (electron.requestSingleInstanceLock()) void start();
else electron.quit();
