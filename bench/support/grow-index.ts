import { hash, randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { openIndex } from '../../src/main/db/index.ts';
import type { Phone } from '../../src/main/sync/phone.ts';
import { ALBUM } from './stage.ts';

/**
 * Records the album's other files as backed up, in rows copied from a real backup's. It saves backing up
 * half a million files: a plan reads the index, and asks the library only what has changed since.
 */
export async function growIndex(home: string, phone: Phone): Promise<void> {
  const index = openIndex(join(home, 'index.sqlite'));
  const phoneId = phone.info.id;
  const libraryId = index.sqlite.prepare('select library_id from cursors').pluck().get();
  const { photos, cursor } = index.libraries.followed(libraryId);
  const [photo] = photos.all();
  const assets = index.assets.of(phoneId);
  const known = new Set(assets.map(({ path }) => path));
  const { files } = await phone.list(ALBUM);
  index.transaction(() => {
    for (const file of files.filter(({ path }) => !known.has(path))) {
      const [sha256, versionId] = [hash('sha256', file.path), randomUUID()];
      const versions = [{ ...photo.versions[0], id: versionId, sha256 }];
      const copy = { ...photo, id: randomUUID(), name: posix.basename(file.path), versionId, versions };
      index.libraries.follow(libraryId, [copy], cursor, false);
      index.assets.put({ ...assets[0], path: file.path, identity: sha256, versionId });
      index.hashes.put({
        phoneId,
        ...file,
        trusted: true,
        sha256,
        marking: null,
        comparison: null,
        hashedAt: null,
      });
    }
  });
  index.sqlite.close();
}
