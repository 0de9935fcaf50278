import { buffer } from 'node:stream/consumers';
import type { Side, VersionSide } from '../../../shared/ipc/decisions.ts';
import { versionPicture } from '../../../shared/ipc/pictures.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Copy } from '../../../shared/photo.ts';
import { nameOf } from '../../sync/paths.ts';
import type { App } from '../service.ts';

export interface OnPhone {
  phoneId: string;
  file: PhoneFile;
}

export function versionSide({ photo, version: { pins, ...version } }: Copy): VersionSide {
  const picture = version.state === 'purged' ? null : versionPicture(version.id);
  return { ...version, name: photo.name, picture, pinned: pins.length > 0 };
}

/** Without its pixels, which take a read of the file: see `measure`. */
export function fileSide(app: App, { phoneId, file }: OnPhone): Side {
  const picture = app.pictures.ofFile(phoneId, file);
  return {
    picture,
    name: nameOf(file.path),
    size: file.size,
    mtime: file.mtime,
    width: null,
    height: null,
  };
}

/** A file too large to pull for its picture is not pulled for this either. */
export async function measure(app: App, onPhone: OnPhone): Promise<Pick<Side, 'width' | 'height'>> {
  const side = fileSide(app, onPhone);
  if (side.picture === null) return { width: null, height: null };
  const phone = await app.phones.open(onPhone.phoneId);
  const { media } = await app.engine();
  const { width, height } = await media.inspect(await buffer(phone.read(onPhone.file)), side.name);
  return { width, height };
}
