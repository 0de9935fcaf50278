import './thumbnail.css';
import { Film, ImageOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type PictureSize, pictureUrl } from '../../shared/ipc/pictures.ts';
import { extensionOf, mediaKindOf } from '../../shared/media-kind.ts';

interface ThumbnailProps {
  /** From `versionPicture`, or from main for a phone's file. */
  picture: string | null;
  name: string;
  /** A `tile` is cropped to fill its box; a `large` picture is shown whole. */
  size?: PictureSize;
}

/** Fills its parent. Where there is no picture to be had, it names the format instead. */
export function Thumbnail({ picture, name, size = 'tile' }: ThumbnailProps): ReactNode {
  const [failed, setFailed] = useState<string | null>(null);
  return (
    <span className="thumbnail" data-size={size}>
      {picture === null || picture === failed ? (
        <Placeholder name={name} />
      ) : (
        <img
          key={picture}
          src={pictureUrl(picture, size)}
          alt={size === 'large' ? name : ''}
          decoding="async"
          draggable={false}
          onError={() => setFailed(picture)}
        />
      )}
    </span>
  );
}

export function Placeholder({ name }: { name: string }): ReactNode {
  const format = extensionOf(name).toUpperCase();
  return (
    <span className="placeholder" role="img" aria-label={`No picture of this ${format} file`}>
      {mediaKindOf(name) === 'video' ? <Film /> : <ImageOff />}
      <span>{format}</span>
    </span>
  );
}
