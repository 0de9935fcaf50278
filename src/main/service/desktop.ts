import type { Topic } from '../../shared/ipc/contract.ts';
import type { Destination } from '../../shared/ipc/destination.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Keychain } from './home/tokens.ts';

/** What the tray, the taskbar and the theme show. */
export interface DesktopState extends Pick<Settings, 'theme' | 'keepRunning'> {
  /** `done` runs from 0 to 1. Unless the work is `paused`, the computer stays awake for it. */
  work: { label: string; done: number; paused: boolean } | null;
}

export interface Notice {
  /** Shown even while the window is in front, since the screen in view may not tell of it. */
  urgent?: true;
  title: string;
  body: string;
  leadsTo: Destination;
}

/** Starts the app without showing its window. */
export const IN_TRAY_FLAG = '--in-tray';

/** The system holds the answer, since a person can change it there too. */
export interface LoginItem {
  startsAtLogin(): Promise<boolean>;
  setStartAtLogin(on: boolean): Promise<void>;
}

/** What only Electron's main thread can do. */
export interface Desktop extends Keychain, LoginItem {
  /** Tells the page which topics to ask about again; with none, all of them. */
  changed(topics: Topic[]): Promise<void>;
  setState(state: DesktopState): Promise<void>;
  /** Says nothing while the person is looking at the window. */
  notify(notice: Notice): Promise<void>;
  /** Undefined if the person cancels. */
  chooseFolder(title: string): Promise<string | undefined>;
  showInFolder(path: string): Promise<void>;
  /** In the program that the system has for its kind. */
  openFile(path: string): Promise<void>;
  copyText(text: string): Promise<void>;
}
