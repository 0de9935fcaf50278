import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { promisify } from 'node:util';

const TIMEOUT_MS = 20_000;

/**
 * The serial number or UUID that the folder's volume was given when it was formatted. Null where the system
 * reports none, and on the computer's own disks, whose folders stay the same when moved to a new computer.
 */
export async function volumeOf(dir: string): Promise<string | null> {
  const [device, ...own] = await Promise.all([dir, '/', homedir()].map(deviceOf));
  if (device === undefined || own.includes(device)) return null;
  const serial = await serialOf(dir, device).catch(() => undefined);
  return serial && /^[\w-]+$/.test(serial) ? serial : null;
}

async function serialOf(dir: string, device: number): Promise<string | undefined> {
  // There the device number is the volume's serial number.
  if (process.platform === 'win32') return device.toString(16).toUpperCase();
  if (process.platform === 'darwin') {
    const info = await outputOf('/usr/sbin/diskutil', ['info', '-plist', await mountPointOf(dir, device)]);
    return /<key>VolumeUUID<\/key>\s*<string>(.*?)<\/string>/.exec(info)?.[1];
  }
  const mounts = await outputOf('findmnt', ['--noheadings', '--output', 'UUID', '--target', dir]);
  // One line for each mount at that place. The last covers the others.
  return mounts.split('\n').at(-2)?.trim();
}

async function mountPointOf(dir: string, device: number): Promise<string> {
  const parent = dirname(dir);
  return parent !== dir && (await deviceOf(parent)) === device ? mountPointOf(parent, device) : dir;
}

async function deviceOf(path: string): Promise<number | undefined> {
  return (await stat(path).catch(() => undefined))?.dev;
}

async function outputOf(program: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: TIMEOUT_MS })).stdout;
}
