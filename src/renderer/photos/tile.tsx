import './tile.css';
import { Check, Play } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { Thumbnail } from '../components/thumbnail.tsx';

interface TileProps {
  picture: string | null;
  name: string;
  /** A second line for the tooltip. */
  hint: string;
  /** Whether the name is written under it. */
  captioned?: boolean;
  /** A `Badge`, in the lower corner. */
  children?: ReactNode;
}

/** A square picture in a selectable grid. */
export const Tile = memo(function Tile({ picture, name, hint, captioned, children }: TileProps): ReactNode {
  return (
    <div className="tile" title={`${name}\n${hint}`}>
      <div className="tile-picture">
        <Thumbnail picture={picture} name={name} />
        <span className="tile-tick" data-toggles>
          <Check />
        </span>
        {mediaKindOf(name) === 'video' && (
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
