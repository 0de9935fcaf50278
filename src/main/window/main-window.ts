import { join } from 'node:path';
import { BrowserWindow, app as electron, nativeTheme, session } from 'electron';
import { packagePath } from '../../common/package-path.ts';
import { GO_CHANNEL } from '../../shared/ipc/channels.ts';
import type { Destination } from '../../shared/ipc/destination.ts';
import { startsInTray } from './login-item.ts';
import { rememberedPlacement, rememberPlacement } from './placement.ts';
import { PAGE_URL } from './protocol.ts';

export const ICON = packagePath('resources', 'icon.png');

export function openMainWindow(): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // Chromium would download a dictionary for each language.
  session.defaultSession.setSpellCheckerLanguages([]);

  const placementFile = join(electron.getPath('userData'), 'placement.json');
  const { maximized, ...bounds } = rememberedPlacement(placementFile);
  const show = !startsInTray();
  const window = new BrowserWindow({
    ...bounds,
    show,
    title: 'Albumen',
    icon: ICON,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1917' : '#fdfbf7',
    webPreferences: {
      preload: packagePath('out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Otherwise the page's compiled code is first used at the third launch.
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  // Maximising a window also shows it.
  if (maximized && show) window.maximize();
  else if (maximized) window.once('show', () => window.maximize());
  window.on('close', () => rememberPlacement(placementFile, window));
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-frame-navigate', (event) => event.preventDefault());
  // All state is in the service, so a page that has crashed is simply reloaded.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // Reloading from within this event brings Electron down.
    if (reason === 'crashed' || reason === 'oom')
      setTimeout(() => window.isDestroyed() || window.reload(), 100);
  });
  void window.loadURL(PAGE_URL);
  return window;
}

/** Brings the window forward, from the tray if need be, and on that screen if one is named. */
export function reveal(window: BrowserWindow, destination?: Destination): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
  if (destination) window.webContents.send(GO_CHANNEL, destination);
}
