import { type ReactNode, useState } from 'react';
import { type PictureSize, pictureUrl } from '../../../shared/ipc/pictures.ts';
import { Placeholder } from '../../components/thumbnail.tsx';
import { ZoomFrame, ZoomLayer } from '../../components/zoom.tsx';
import type { Zoom } from '../../lib/zoom.ts';

interface StageProps {
  picture: string | null;
  name: string;
}

export function Picture({ picture, name, zoom }: StageProps & { zoom: Zoom }): ReactNode {
  return (
    <ZoomFrame label={name} zoom={zoom}>
      <ZoomLayer zoom={zoom}>
        <ProgressiveImage key={picture} picture={picture} name={name} full={zoom.scale > 1} />
      </ZoomLayer>
    </ZoomFrame>
  );
}

const SIZES: PictureSize[] = ['tile', 'large', 'full'];

/** Shows the sharpest size that has arrived. The full one is fetched only for zooming. */
export function ProgressiveImage({ picture, name, full }: StageProps & { full: boolean }): ReactNode {
  const [sharpest, setSharpest] = useState(-1);
  const [failed, setFailed] = useState(false);
  if (picture === null || (failed && sharpest < 0)) return <Placeholder name={name} />;
  return SIZES.map(
    (size, rank) =>
      rank >= sharpest &&
      (size !== 'full' || full || rank === sharpest) && (
        <img
          key={size}
          src={pictureUrl(picture, size)}
          alt={name}
          hidden={rank !== sharpest}
          draggable={false}
          onLoad={({ currentTarget: image }) =>
            // Swapping before it is decoded would flash.
            image.decode().then(
              () => setSharpest((before) => Math.max(before, rank)),
              () => setFailed(true),
            )
          }
          onError={() => setFailed(true)}
        />
      ),
  );
}
