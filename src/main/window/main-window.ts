import { BrowserWindow, Menu, nativeTheme, session } from 'electron';
import { packagePath } from '../../common/package-path.ts';
import { PAGE_URL } from './protocol.ts';

export function openMainWindow(): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // Chromium would download a dictionary for each language.
  session.defaultSession.setSpellCheckerLanguages([]);
  // macOS needs a menu for Quit, Copy and Paste to have their shortcuts.
  Menu.setApplicationMenu(
    process.platform === 'darwin'
      ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }])
      : null,
  );

  const window = new BrowserWindow({
    title: 'Albumen',
    icon: packagePath('resources', 'icon.png'),
    width: 1240,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1917' : '#fdfbf7',
    webPreferences: {
      preload: packagePath('out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-frame-navigate', (event) => event.preventDefault());
  void window.loadURL(PAGE_URL);
  return window;
}
