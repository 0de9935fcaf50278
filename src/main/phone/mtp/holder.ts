import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';

/** adb has the same device open, for another interface. */
const isRival = (program: string): boolean => program !== '' && program !== 'adb';

/** Looked at first, since a desktop may hold a phone for as long as it is plugged in. */
let lastHolder = '';

/** Linux: a program that has the device's node open, among those that this user may look into. */
export async function holderOfNode(node: string, proc = '/proc'): Promise<string | undefined> {
  for (const pid of [lastHolder, ...(await readdir(proc).catch(() => []))]) {
    if (!/^\d+$/.test(pid) || Number(pid) === process.pid) continue;
    const files = join(proc, pid, 'fd');
    const targets = (await readdir(files).catch(() => [])).map((fd) =>
      readlink(join(files, fd)).catch(() => ''),
    );
    if (!(await Promise.all(targets)).includes(node)) continue;
    const [command = ''] = (await readFile(join(proc, pid, 'cmdline'), 'utf8').catch(() => '')).split('\0');
    if (!isRival(basename(command))) continue;
    lastHolder = pid;
    return basename(command);
  }
  return undefined;
}

/** macOS: the owner of an MTP or PTP interface, from the I/O Registry. */
export async function holderOnMac(): Promise<string | undefined> {
  const listing = promisify(execFile)(
    '/usr/sbin/ioreg',
    ['-r', '-l', '-d', '1', '-c', 'IOUSBHostInterface'],
    {
      timeout: 5000,
    },
  );
  return listing.then(({ stdout }) => ownerIn(stdout)).catch(() => undefined);
}

export function ownerIn(registry: string): string | undefined {
  return registry
    .split('+-o ')
    .filter((entry) => /^MTP@|"bInterfaceClass" = 6\n/.test(entry))
    .map((entry) => /"UsbExclusiveOwner" = "pid \d+, (.+)"/.exec(entry)?.[1] ?? '')
    .find(isRival);
}
