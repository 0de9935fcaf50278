import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { dialog, app as electron, Menu } from 'electron';
import { packagePath } from '../common/package-path.ts';
import { explain } from '../shared/errors.ts';
import { connect, type ServiceThread, type WorkerData } from './ipc/threads.ts';
import { homeFolder } from './service/home/folder.ts';
import { serveCalls } from './window/calls.ts';
import { desktopOf } from './window/desktop.ts';
import { ICON, openMainWindow, reveal } from './window/main-window.ts';
import { applicationMenu } from './window/menu.ts';
import { declareProtocol, serveProtocol } from './window/protocol.ts';

// As in bin/albumen.mjs, which a desktop's menu does not run. Node reads it when the pool is first used.
process.env.UV_THREADPOOL_SIZE ??= '32';

async function start(): Promise<void> {
  // The service loads while Electron does. Its messages are queued until `connect`.
  const workerData: WorkerData = { dataDir: electron.getPath('userData') };
  const worker = new Worker(packagePath('out', 'main', 'app-worker.js'), { workerData });
  worker.on('error', (error) => {
    dialog.showErrorBox('Albumen has to close', `${explain(error)}\n\nOpen it again to carry on.`);
    electron.exit(1);
  });
  declareProtocol();
  // Windows shows notifications only under the id that the installer gave the shortcut.
  if (process.platform === 'win32') electron.setAppUserModelId('albumen.desktop.app');
  // Spares Electron building a menu of its own.
  Menu.setApplicationMenu(null);
  await electron.whenReady();

  serveProtocol((request) => thread.media(request));
  const window = openMainWindow();
  const thread = connect<ServiceThread>(worker, desktopOf(window));
  serveCalls(thread);
  Menu.setApplicationMenu(applicationMenu(window, (name) => void thread.call(name)));
  electron.setAboutPanelOptions({
    applicationName: 'Albumen',
    applicationVersion: electron.getVersion(),
    iconPath: ICON,
  });

  electron.on('second-instance', () => reveal(window));
  electron.on('activate', () => reveal(window));
  electron.on('window-all-closed', () => electron.quit());
  // Files under way are finished, and the run recorded, before the process ends.
  electron.on('will-quit', (event) => {
    event.preventDefault();
    void thread
      .close()
      .finally(() => worker.terminate())
      .finally(() => electron.exit());
  });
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
