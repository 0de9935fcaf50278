import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import type { CallName } from '../../shared/ipc/contract.ts';
import type { Destination } from '../../shared/ipc/destination.ts';
import { reveal } from './main-window.ts';

type Item = MenuItemConstructorOptions;

const LINE: Item = { type: 'separator' };

export function applicationMenu(window: BrowserWindow, call: (name: CallName) => void): Menu {
  const mac = process.platform === 'darwin';
  const to = (label: string, key: string, destination: Destination): Item => ({
    label,
    accelerator: `CmdOrCtrl+${key}`,
    click: () => reveal(window, destination),
  });
  const file: Item[] = [
    to('Add a Phone or Folder…', 'N', { screen: 'connect' }),
    { label: 'Check Phones Again', accelerator: 'CmdOrCtrl+R', click: () => call('phones.refreshAll') },
    LINE,
    to('Settings', ',', { screen: 'settings' }),
    LINE,
    { role: 'close' },
  ];
  const view: Item[] = [
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    LINE,
    { role: 'togglefullscreen' },
  ];
  const go: Item[] = [
    to('Home', '1', { screen: 'home' }),
    to('Photos', '2', { screen: 'photos' }),
    to('Activity', '3', { screen: 'activity' }),
    LINE,
    to('Replacements', '4', { screen: 'decisions', page: 'replacements' }),
    to('Conflicts', '5', { screen: 'decisions', page: 'conflicts' }),
    to('Quarantine', '6', { screen: 'decisions', page: 'quarantine' }),
    to('Trash', '7', { screen: 'decisions', page: 'trash' }),
  ];
  const help: Item[] = [
    { label: 'Copy Diagnostics', click: () => call('app.copyDiagnostics') },
    { label: 'Show the Log', click: () => call('app.showLog') },
  ];
  return Menu.buildFromTemplate(
    mac
      ? [
          { role: 'appMenu' },
          { label: 'File', submenu: file },
          { role: 'editMenu' },
          { label: 'View', submenu: view },
          { label: 'Go', submenu: go },
          { role: 'windowMenu' },
          { role: 'help', submenu: help },
        ]
      : [
          { label: '&File', submenu: [...file, { role: 'quit', accelerator: 'Ctrl+Q' }] },
          { role: 'editMenu', label: '&Edit' },
          { label: '&View', submenu: view },
          { label: '&Go', submenu: go },
          { label: '&Help', submenu: [...help, LINE, { role: 'about' }] },
        ],
  );
}
