import type { Side, VersionSide } from '../../../shared/ipc/decisions.ts';
import { versionPicture } from '../../../shared/ipc/pictures.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Copy } from '../../../shared/photo.ts';
import { nameOf } from '../../sync/paths.ts';
import type { Pictures } from '../pictures/pictures.ts';

export interface OnPhone {
  phoneId: string;
  file: PhoneFile;
}

export function versionSide({ photo, version: { pins, ...version } }: Copy): VersionSide {
  const picture = version.state === 'purged' ? null : versionPicture(version.id);
  return { ...version, name: photo.name, picture, pinned: pins.length > 0 };
}

/** Without its pixels, which take a read of the file: see `Pictures.measure`. */
export function fileSide(pictures: Pictures, { phoneId, file }: OnPhone): Side {
  const picture = pictures.sources.idOf(phoneId, file);
  return {
    picture,
    name: nameOf(file.path),
    size: file.size,
    mtime: file.mtime,
    width: null,
    height: null,
  };
}
