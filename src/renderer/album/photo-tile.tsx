import { memo, type ReactNode } from 'react';
import type { Tile as Entry } from '../../shared/ipc/plans.ts';
import { Facts } from '../components/controls.tsx';
import { Badge } from '../components/states.tsx';
import { formatDate, formatSize } from '../lib/format.ts';
import { Tile } from '../photos/tile.tsx';
import { standingOf } from './words.ts';

/** The grid is drawn again at each step of a scroll, and most of its tiles are the same. */
export const PhotoTile = memo(function PhotoTile({ tile }: { tile: Entry }): ReactNode {
  const { label, text, tone, icon: Icon } = standingOf(tile);
  return (
    <Tile captioned picture={tile.picture} name={tile.name} hint={tile.note ?? text}>
      {tone === 'good' ? (
        <span className="badge tile-safe" data-tone={tone} role="img" aria-label={label}>
          <Icon />
        </span>
      ) : (
        <Badge tone={tone} icon={Icon}>
          {label}
        </Badge>
      )}
    </Tile>
  );
});

/** For the viewer: where the phone's file stands, and its own facts where the library's would not do. */
export function AboutTile({ tile }: { tile: Entry }): ReactNode {
  const { label, text, tone, icon } = standingOf(tile);
  const own = tile.difference !== 'both' && tile.file;
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      <p>
        {text} {tile.note}
      </p>
      {own && (
        <Facts
          facts={{
            Modified: formatDate(own.mtime * 1000),
            'On the phone': `${formatSize(own.size)} in ${tile.album}`,
          }}
        />
      )}
    </>
  );
}
