import './viewer.css';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type FocusEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { pictureUrl } from '../../../shared/ipc/pictures.ts';
import { extensionOf, type MediaKind, mediaKindOf } from '../../../shared/media-kind.ts';
import { Button, IconButton } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Loaded } from '../../components/states.tsx';
import { ZoomButtons } from '../../components/zoom.tsx';
import { clamp } from '../../lib/clamp.ts';
import { formatNumber } from '../../lib/format.ts';
import type { Paged } from '../../lib/paged.ts';
import { useZoom } from '../../lib/zoom.ts';
import { Details } from './details.tsx';
import { controlVideo, Player } from './player.tsx';
import { Picture } from './stage.tsx';

export interface Viewed {
  name: string;
  picture: string | null;
  /** Of the picture, where the name does not tell. */
  kind?: MediaKind;
  /** Null for a file that is not in the library. */
  photoId: string | null;
  companions?: Viewed[];
}

interface ViewerProps<Item> {
  paged: Paged<Item>;
  start: number;
  about?(item: Item): ReactNode;
  onClose(index: number): void;
}

export function Viewer<Item extends Viewed>({ paged, start, about, onClose }: ViewerProps<Item>): ReactNode {
  const [wanted, setWanted] = useState(start);
  const total = paged.data ?? 0;
  const index = paged.data === undefined ? wanted : clamp(wanted, 0, total - 1);
  const listed = paged.at(index);
  const [chosenId, choose] = useState<string | null>();
  const item = listed?.companions?.find(({ photoId }) => photoId === chosenId) ?? listed;
  const { show } = paged;
  useEffect(() => show(Math.max(0, index - 1), index + 1), [show, index]);
  usePrefetch(paged.at(index + 1));
  usePrefetch(paged.at(index - 1));
  const zoom = useZoom(item?.picture ?? '');
  const isVideo = item !== undefined && kindOf(item) === 'video';
  const video = useRef<HTMLVideoElement>(null);
  const step = (by: number): void => setWanted(clamp(index + by, 0, total - 1));

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const target = event.target as Element;
    // A dialog opened from this one has its own keys.
    if (target.closest('dialog') !== event.currentTarget) return;
    const pressesButton = event.key === ' ' && target.matches('button, video');
    if (video.current && !pressesButton && controlVideo(video.current, event)) {
      event.preventDefault();
      return;
    }
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -total, End: total }[event.key];
    if (by !== undefined && zoom.scale === 1) {
      // The control that has the focus may not be there for the next photo.
      event.currentTarget.focus();
      event.preventDefault();
      step(by);
    } else if (!isVideo && !event.defaultPrevented) zoom.onKeyDown(event);
  }

  const content = (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears of its controls' focus
    <div className="viewer" onFocus={returnFocus}>
      <div className="viewer-stage">
        {item &&
          (isVideo ? <Player key={item.picture} ref={video} {...item} /> : <Picture {...item} zoom={zoom} />)}
      </div>
      <div className="row viewer-tools">
        <span className="grow">
          {listed?.companions && (
            <span className="row viewer-halves">
              {[listed, ...listed.companions].map((half) => (
                <Button
                  key={half.photoId}
                  variant={half === item ? 'primary' : undefined}
                  aria-pressed={half === item}
                  title={half.name}
                  onClick={() => choose(half.photoId)}
                >
                  {extensionOf(half.name).toUpperCase()}
                </Button>
              ))}
            </span>
          )}
        </span>
        <IconButton icon={ChevronLeft} label="Previous" onClick={() => step(-1)} />
        <span className="soft figure">
          {formatNumber(index + 1)} of {formatNumber(total)}
        </span>
        <IconButton icon={ChevronRight} label="Next" onClick={() => step(1)} />
        <span className="grow">{!isVideo && <ZoomButtons zoom={zoom} />}</span>
      </div>
      <aside className="stack" aria-label="Details">
        {listed && about?.(listed)}
        {item?.photoId && <Details photoId={item.photoId} shownAs={item.name} />}
      </aside>
    </div>
  );
  return (
    <Dialog title={item?.name ?? 'Photo'} size="full" onClose={() => onClose(index)} onKeyDown={onKeyDown}>
      <Loaded answer={paged}>{() => content}</Loaded>
    </Dialog>
  );
}

/** A click must not leave the keys with the video's controls, or Space with Next. */
function returnFocus({ target, currentTarget }: FocusEvent<Element>): void {
  if (target.matches('video:active, .viewer-tools :active')) currentTarget.closest('dialog')?.focus();
}

function kindOf({ kind, name }: Viewed): MediaKind | undefined {
  return kind ?? mediaKindOf(name);
}

/** Has main make a neighbour's picture now, so that stepping to it shows no wait. */
function usePrefetch(item: Viewed | undefined): void {
  const picture = item && kindOf(item) === 'photo' ? item.picture : null;
  useEffect(() => {
    if (!picture) return undefined;
    const timer = setTimeout(() => {
      new Image().src = pictureUrl(picture, 'large');
    }, 250);
    return () => clearTimeout(timer);
  }, [picture]);
}
