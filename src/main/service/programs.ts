import { existsSync } from 'node:fs';
import { findFfmpeg, INSTALL_FFMPEG } from '../../media/find-ffmpeg.ts';
import type { MissingPrograms } from '../../shared/ipc/app.ts';
import { findAdb } from '../phone/adb/find-adb.ts';

const INSTALL_ADB: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install android-platform-tools',
  win32: 'winget install Google.PlatformTools',
};

/** Looks for them afresh. */
export function missingPrograms(): MissingPrograms {
  const onLinux = existsSync('/etc/fedora-release')
    ? 'sudo dnf install android-tools'
    : 'sudo apt install adb';
  return {
    adb: findAdb(process.env) ? null : (INSTALL_ADB[process.platform] ?? onLinux),
    ffmpeg: findFfmpeg() ? null : INSTALL_FFMPEG,
    needsRestart: process.platform === 'win32',
  };
}
