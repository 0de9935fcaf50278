import { hash } from 'node:crypto';
import { join, posix } from 'node:path';
import { openIndex } from '../../src/main/db/index.ts';
import { originalAsset } from '../../src/main/sync/asset.ts';
import type { PhoneFile } from '../../src/shared/phone.ts';

/**
 * Records these files as backed up, or as previews, in rows copied from a real backup's. It saves backing up and
 * offloading half a million files: a plan trusts its cached hashes, and asks the library only what has changed since.
 */
export function growIndex(home: string, phoneId: string, files: PhoneFile[], asPreviews: boolean): void {
  const index = openIndex(join(home, 'index.sqlite'));
  index.sqlite.pragma('cache_size = -1000000');
  const libraryId = index.sqlite.prepare('select library_id from cursors').pluck().get();
  const { photos, cursor } = index.libraries.followed(libraryId);
  const [model] = photos.withId(index.sqlite.prepare('select id from photos').pluck().get());
  const idOf = (seed: string) => hash('md5', seed).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

  function* made() {
    for (const file of files) {
      const { path, size, mtime } = file;
      const [name, identity, previewSha256] = [
        posix.basename(path),
        hash('sha256', path),
        hash('sha256', `${path}.`),
      ];
      const pins = asPreviews ? [{ phoneId, path, previewSha256, previewSize: size }] : [];
      const version = { ...model.versions[0], id: idOf(identity), sha256: identity, pins };
      const photo = { ...model, id: idOf(path), name, versionId: version.id, versions: [version] };
      const from = { library: libraryId, album: photo.album, photo: photo.id, phone: phoneId, asset: '' };
      const stamp = { ...from, hash: identity, name, mtime, mode: 'move', origin: 'phone' };
      const content = asPreviews
        ? { sha256: previewSha256, marking: { stamp, sealed: true } }
        : { sha256: identity, marking: null };
      const asset = originalAsset(phoneId, path, { photo, version });
      index.assets.put(asPreviews ? { ...asset, state: 'preview', previewSha256 } : asset);
      index.hashes.put({ phoneId, ...file, ...content, trusted: true, comparison: null, hashedAt: null });
      yield photo;
    }
  }

  index.transaction(() => {
    for (const table of ['unchanged_files', 'assets', 'hashes']) index.sqlite.exec(`delete from ${table}`);
    index.libraries.follow(libraryId, made(), cursor, true);
  });
  index.sqlite.close();
}
