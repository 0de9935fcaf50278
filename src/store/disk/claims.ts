// A share's locks and caches cannot be trusted to keep two computers apart. So each process that opens a library
// on one leaves an empty file in `.albumen/in-use/`, and then looks for those of other computers.

import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isOnShare } from '../../common/shares.ts';
import { ignoring, isRunning } from '../../common/system-errors.ts';
import { InUseElsewhere, misuse } from '../../shared/errors.ts';
import type { Volume } from './volume.ts';

const FOLDER = 'in-use';
const NAME = /^([\da-f]{16})\.(\d+)\.[\da-f]{8}\.(.*)$/;

interface Claim {
  file: string;
  computer: string;
  pid: number;
  host: string;
}

/** Refuses a folder that another computer has open. Returns how to let go of it. */
export function claimFolder(volume: Volume): () => void {
  const computer = thisComputer();
  const onShare = isOnShare(volume.path());
  const host = hostname().replace(/[^\w.-]/g, '_');
  const own = volume.path(FOLDER, [computer, process.pid, randomUUID().slice(0, 8), host].join('.'));
  const release = (): void => {
    if (!onShare) return;
    volume.claim = undefined;
    try {
      rmSync(own, { force: true });
    } catch {
      // The share has gone. This computer clears the file when it next opens the folder.
    }
  };
  if (onShare) {
    mkdirSync(volume.path(FOLDER), { recursive: true });
    writeFileSync(own, '', { flag: 'wx', flush: true });
    volume.claim = own;
  }
  try {
    for (const claim of claimsOn(volume)) {
      if (claim.computer !== computer) throw new InUseElsewhere(volume.folder, claim.host);
      if (!isRunning(claim.pid)) rmSync(claim.file, { force: true });
    }
    // The computer whose own disk this is leaves no claim, but has SQLite's shared memory file.
    if (onShare && existsSync(`${volume.database}-shm`)) throw new InUseElsewhere(volume.folder, null);
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

/** For a computer that has crashed or is gone. One that is only asleep finds its claim gone, and stops. Returns their names. */
export function takeOver(volume: Volume): string[] {
  if (!existsSync(volume.path())) {
    const advice = 'Mount its share, or give the folder of a library or of a second copy.';
    throw misuse(`There is no library in ${volume.folder}.`, advice);
  }
  try {
    const computer = thisComputer();
    const others = claimsOn(volume).filter((claim) => claim.computer !== computer);
    for (const { file } of others) rmSync(file, { force: true });
    const hosts = new Set(others.map(({ host }) => host));
    const memory = `${volume.database}-shm`;
    if (existsSync(memory) && isOnShare(volume.path())) {
      rmSync(memory);
      hosts.add('another computer');
    }
    return [...hosts];
  } catch (error) {
    throw volume.explain(error);
  }
}

function claimsOn(volume: Volume): Claim[] {
  let names: string[] = [];
  try {
    names = readdirSync(volume.path(FOLDER));
  } catch (error) {
    ignoring('ENOENT')(error);
  }
  return names.flatMap((name) => {
    const [, computer, pid, host = ''] = NAME.exec(name) ?? [];
    return computer ? { file: join(volume.path(FOLDER), name), computer, pid: Number(pid), host } : [];
  });
}

/** Two computers may have one name, and a cloned system has its source's id. */
function thisComputer(): string {
  const id = existsSync('/etc/machine-id') ? readFileSync('/etc/machine-id', 'utf8') : '';
  return hash('sha256', `Albumen ${hostname()} ${id}`).slice(0, 16);
}
