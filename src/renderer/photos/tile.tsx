import './tile.css';
import { Check, Play } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { type MediaKind, mediaKindOf } from '../../shared/media-kind.ts';
import { Thumbnail } from '../components/thumbnail.tsx';

interface TileProps {
  picture: string | null;
  name: string;
  /** Of the picture, where the name does not tell. */
  kind?: MediaKind;
  /** A second line for the tooltip. */
  hint: string;
  /** Whether the name is written under it. */
  captioned?: boolean;
  /** A `Badge`, in the lower corner. */
  children?: ReactNode;
}

/** A square picture in a selectable grid. */
export const Tile = memo(function Tile(props: TileProps): ReactNode {
  const { picture, name, kind = mediaKindOf(name), hint, captioned, children } = props;
  return (
    <div className="tile" title={`${name}\n${hint}`}>
      <div className="tile-picture">
        <Thumbnail picture={picture} name={name} />
        <span className="tile-tick" data-toggles>
          <Check />
        </span>
        {kind === 'video' && (
          <span className="tile-video" role="img" aria-label="Video">
            <Play />
          </span>
        )}
        {children}
      </div>
      {captioned ? (
        <p className="clip small soft">{name}</p>
      ) : (
        <span className="spoken">{`${name}, ${hint}`}</span>
      )}
    </div>
  );
});
