import type { PhoneCopy, PhotoDetails } from '../../../shared/ipc/photos.ts';
import { headOf, isLive } from '../../../shared/photo.ts';
import type { Asset } from '../../db/schema.ts';
import type { App } from '../service.ts';

/** A photo, with every file that stands for one of its versions on a phone this computer knows. */
export async function detailsOf(app: App, photoId: string): Promise<PhotoDetails> {
  const engine = await app.engine();
  const photo = await engine.photo(photoId);
  const names = new Map(
    [...app.home.albums.phones(), ...app.phones.list().phones].map(({ id, name }) => [id, name]),
  );

  function copyOf({ phoneId, path, size, identity, previewSha256 }: Asset): PhoneCopy {
    const current = identity === headOf(photo).sha256;
    const holds = previewSha256 ? 'preview' : current ? 'original' : 'other-version';
    return { phoneName: names.get(phoneId) ?? phoneId, path, size, holds };
  }

  const identities = new Set(photo.versions.map(({ sha256 }) => sha256));
  return {
    photo,
    copies: [...identities].flatMap((identity) => app.home.assets.withIdentity(identity)).map(copyOf),
    inFolder: isLive(photo) && engine.library.fileOf !== undefined,
  };
}
