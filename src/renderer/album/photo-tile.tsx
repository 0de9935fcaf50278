import { memo, type ReactNode } from 'react';
import type { Tile as Entry } from '../../shared/ipc/plans.ts';
import { Facts } from '../components/controls.tsx';
import { Badge } from '../components/states.tsx';
import { useAbout } from '../lib/about.ts';
import { formatDate, formatSize } from '../lib/format.ts';
import { Tile } from '../photos/tile.tsx';
import { badgeOf } from './words.ts';

/** Memoised: the grid renders at each step of a scroll, and most of its tiles are unchanged. */
export const PhotoTile = memo(function PhotoTile({ tile }: { tile: Entry }): ReactNode {
  const say = useAbout();
  const { label, text, tone, icon: Icon } = badgeOf(tile);
  return (
    <Tile captioned picture={tile.picture} name={tile.name} kind={tile.kind} hint={tile.note ?? say(text)}>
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

/** For the viewer: the phone file's state, and its own details where they differ from the library's. */
export function AboutTile({ tile }: { tile: Entry }): ReactNode {
  const say = useAbout();
  const { label, text, tone, icon } = badgeOf(tile);
  const own = tile.difference !== 'both' && tile.file;
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      <p>
        {say(text)} {tile.note}
      </p>
      {own && (
        <Facts
          facts={{
            Modified: formatDate(own.mtime * 1000),
            [say('On the phone')]: `${formatSize(own.size)} in ${tile.album}`,
          }}
        />
      )}
    </>
  );
}
