import {
  type BrowserWindow,
  app as electron,
  Menu,
  Notification,
  nativeImage,
  nativeTheme,
  powerSaveBlocker,
  Tray,
} from 'electron';
import type { DesktopState, Notice } from '../service/desktop.ts';
import { ICON, reveal } from './main-window.ts';

/** Albumen outside its page: the tray, the taskbar, notifications, and keeping the computer awake. */
export class Indicators {
  readonly #window: BrowserWindow;
  #tray: Tray | undefined;
  #blocker: number | undefined;
  /** Held, or it would be collected along with its listener. */
  #notification: Notification | undefined;
  #keepRunning = false;

  constructor(window: BrowserWindow) {
    this.#window = window;
    let quitting = false;
    electron.on('before-quit', () => {
      quitting = true;
    });
    window.on('close', (event) => {
      if (quitting || !this.#keepRunning) return;
      event.preventDefault();
      window.hide();
    });
  }

  setState({ theme, keepRunning, work }: DesktopState): void {
    if (this.#window.isDestroyed()) return;
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
    this.#keepRunning = keepRunning;
    this.#tray ??= this.#createTray();
    this.#tray.setToolTip(work ? `Albumen: ${work.label}, ${Math.round(work.done * 100)}%` : 'Albumen');
    if (work) this.#window.setProgressBar(work.done, { mode: work.paused ? 'paused' : 'normal' });
    else this.#window.setProgressBar(-1);
    this.#stayAwake(work?.paused === false);
  }

  notify({ title, body, leadsTo, urgent }: Notice): void {
    const window = this.#window;
    if (window.isDestroyed() || (!urgent && window.isVisible() && window.isFocused())) return;
    this.#notification = new Notification({ title, body, icon: ICON });
    this.#notification.on('click', () => reveal(window, leadsTo));
    this.#notification.show();
  }

  #createTray(): Tray {
    const size = process.platform === 'darwin' ? 18 : 32;
    const tray = new Tray(nativeImage.createFromPath(ICON).resize({ width: size, height: size }));
    tray.on('click', () => reveal(this.#window));
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Albumen', click: () => reveal(this.#window) },
        { label: 'Activity', click: () => reveal(this.#window, { screen: 'activity' }) },
        { label: 'Settings', click: () => reveal(this.#window, { screen: 'settings' }) },
        { type: 'separator' },
        { label: 'Quit', click: () => electron.quit() },
      ]),
    );
    return tray;
  }

  #stayAwake(awake: boolean): void {
    if (awake) {
      this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker);
      this.#blocker = undefined;
    }
  }
}
