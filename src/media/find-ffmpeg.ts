import { delimiter } from 'node:path';
import which from 'which';
import type { Reason } from '../shared/reasons.ts';

/** An app opened from the Finder does not have Homebrew on its PATH. */
const EXTRA_PATH = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ffmpeg',
  win32: 'winget install Gyan.FFmpeg',
};

export const INSTALL_FFMPEG = INSTALL[process.platform] ?? 'sudo apt install ffmpeg';

export const NO_FFMPEG: Reason = { code: 'install-ffmpeg', command: INSTALL_FFMPEG };

export function findFfmpeg(): string | null {
  return which.sync('ffmpeg', { nothrow: true, path: [process.env.PATH, ...EXTRA_PATH].join(delimiter) });
}
