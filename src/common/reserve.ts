// A reserve is a file that holds some room on a disk. Deleting anything takes a little room first, to
// record it, so on a full disk the reserve is given up.

import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

const RESERVE_BYTES = 2 * 1024 * 1024;

/** Grows the reserve to its full size, or as far as the disk allows. Never throws. */
export function fillReserve(file: string): void {
  try {
    const lacking = RESERVE_BYTES - (statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    // Random, or a disk that compresses would hold nothing for it.
    if (lacking > 0) appendFileSync(file, randomBytes(lacking));
  } catch {
    // A full or read-only disk keeps what fitted.
  }
}

/** Gives the reserve up if its disk is all but full, and says whether it is. Never throws. */
export function releaseReserveIfFull(file: string): boolean {
  try {
    const { blocks, bavail, bsize } = statfsSync(dirname(file));
    // Some network disks report no size at all.
    if (blocks === 0 || bavail * bsize >= 2 * RESERVE_BYTES) return false;
    rmSync(file, { force: true });
    return true;
  } catch {
    return false;
  }
}
