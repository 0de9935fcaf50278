import { Check, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tile } from '../../shared/ipc/plans.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { Badge } from '../components/states.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { standingOf } from './words.ts';

export function PhotoTile({ tile }: { tile: Tile }): ReactNode {
  const { label, text, tone, icon: Icon } = standingOf(tile);
  return (
    <div className="tile" title={`${tile.name}\n${tile.note ?? text}`}>
      <div className="tile-picture">
        <Thumbnail picture={tile.picture} name={tile.name} />
        <span className="tile-tick" data-toggles>
          <Check />
        </span>
        {mediaKindOf(tile.name) === 'video' && (
          <span className="tile-video" role="img" aria-label="Video">
            <Play />
          </span>
        )}
        {tone === 'good' ? (
          <span className="badge tile-safe" data-tone={tone} role="img" aria-label={label}>
            <Icon />
          </span>
        ) : (
          <Badge tone={tone} icon={Icon}>
            {label}
          </Badge>
        )}
      </div>
      <p className="clip small soft">{tile.name}</p>
    </div>
  );
}
