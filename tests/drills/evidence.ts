// Reads the phone's storage and the library's files directly. It shares no code with the product.

import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import Database from 'better-sqlite3';
import { filesIn, sha256 } from '../support/files.ts';

export interface FoundFile {
  name: string;
  bytes: Buffer;
  sha256: string;
  mtime: number;
}

export interface FoundVersion {
  name: string;
  state: string;
  sha256: string;
  /** The hash of its blocks as they are on the disk now. */
  stored: string;
  /** The hashes of the previews that pin it. */
  previews: string[];
}

export interface Evidence {
  /** Hidden files too. */
  phone: FoundFile[];
  versions: FoundVersion[];
  /** The library's `Albums` tree. */
  browsable: FoundFile[];
}

export function gatherEvidence(album: string, library: string): Evidence {
  return {
    phone: readFolder(album),
    versions: readVersions(join(library, '.albumen')),
    browsable: readFolder(join(library, 'Albums')),
  };
}

/** A phone's shell can outlive an interruption by a moment, so a folder that changes meanwhile is read again. */
function readFolder(folder: string): FoundFile[] {
  const paths = filesIn(folder);
  try {
    const files = paths.map((path) => {
      const bytes = fs.readFileSync(path);
      return { name: basename(path), bytes, sha256: sha256(bytes), mtime: fs.statSync(path).mtimeMs / 1000 };
    });
    if (filesIn(folder).join() === paths.join()) return files;
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
  return readFolder(folder);
}

function readVersions(dir: string): FoundVersion[] {
  const objects = new Map(filesIn(join(dir, 'originals')).map((path) => [basename(path), path]));
  const bytesOf = ({ object, offset, size }) =>
    objects.has(object) ? fs.readFileSync(objects.get(object)).subarray(offset, offset + size) : Buffer.of();
  return inCopyOf(join(dir, 'library.db'), (db) => {
    const blocks = db.prepare('select * from blocks where version_id = ? order by ordinal');
    const rows = db.prepare('select v.*, name from versions v join photos p on p.id = v.photo_id').all();
    return rows.map((row) => ({
      name: row.name,
      state: row.state,
      sha256: row.sha256,
      stored: sha256(Buffer.concat(blocks.all(row.id).map(bytesOf))),
      previews: JSON.parse(row.pins).map((pin) => pin.previewSha256),
    }));
  });
}

/** Opening the database itself would do the recovery that is the next run's to do. */
function inCopyOf<T>(file: string, read: (db: Database.Database) => T): T {
  const dir = fs.mkdtempSync(join(tmpdir(), 'albumen-evidence-'));
  try {
    for (const suffix of ['', '-wal'].filter((suffix) => fs.existsSync(file + suffix)))
      fs.copyFileSync(file + suffix, join(dir, `copy${suffix}`));
    const db = new Database(join(dir, 'copy'));
    const integrity = db.pragma('integrity_check', { simple: true });
    if (integrity !== 'ok') throw new Error(`${file} is corrupt: ${integrity}`);
    const result = read(db);
    db.close();
    return result;
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}
