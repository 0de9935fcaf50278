import { randomUUID } from 'node:crypto';
import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { fileSystemOf } from './device.ts';
import { codeOf } from './system-errors.ts';

const NETWORK =
  /^(nfs4?|cifs|smb3|smbfs|afs|ceph|lustre|fuse\.(sshfs|rclone|glusterfs|gvfsd-fuse|kio-fuse|smbnetfs))$/;
/** These may stand for a disk or for a network. */
const EITHER = /^(fuse|9p|virtiofs|vboxsf)/;
const NO_SHARED_MEMORY = /^SQLITE_IOERR_SHM(MAP|LOCK)/;

/**
 * Whether the folder is on a network share, or on a disk that like one cannot share memory between processes.
 * Either rules out SQLite's write-ahead log.
 */
export function isOnShare(folder: string, root = '/'): boolean {
  const type = fileSystemOf(folder, root);
  if (type !== undefined) return NETWORK.test(type) || (EITHER.test(type) && refusesWal(folder));
  // A mapped drive resolves to its UNC path.
  if (process.platform === 'win32') return realpathSync.native(folder).startsWith('\\\\');
  return refusesWal(folder);
}

/** Tried on a file of its own, since another computer may be using the real ones. */
function refusesWal(folder: string): boolean {
  const file = join(folder, `.probe-${randomUUID()}`);
  let sqlite: Database.Database | undefined;
  try {
    sqlite = new Database(file);
    sqlite.pragma('synchronous = OFF');
    if (sqlite.pragma('journal_mode = WAL', { simple: true }) !== 'wal') return true;
    sqlite.pragma('schema_version');
    return false;
  } catch (error) {
    // A full or read-only disk is reported by whatever writes there next.
    return NO_SHARED_MEMORY.test(codeOf(error) ?? '');
  } finally {
    sqlite?.close();
    if (sqlite) for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true });
  }
}
