import { Feather, ImageOff, Settings2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { Filter, Overview } from '../../shared/ipc/plans.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Segmented } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Page } from '../components/page.tsx';
import { SelectionBar } from '../components/selection-bar.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { useAbout } from '../lib/about.ts';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatNumber } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone, usePhoneRun } from '../lib/phones.ts';
import { go } from '../lib/route.ts';
import type { Selection } from '../lib/selection.ts';
import { LinkDialog } from '../phone/link-dialog.tsx';
import { PhoneScreen, RefreshButton } from '../phone/phone-screen.tsx';
import { WhenReady } from '../phone/when-ready.tsx';
import { albumName, MODES } from '../phone/words.ts';
import { PhotoGrid } from '../photos/photo-grid.tsx';
import { LeftList } from '../review/left-list.tsx';
import { Warnings } from '../review/warnings.tsx';
import { AboutTile, PhotoTile } from './photo-tile.tsx';
import { useTileSelection } from './tile-selection.ts';
import { FILTERS } from './words.ts';

const TILES = { minWidth: 132, gap: 12, height: (width: number): number => width + 22 };

/** A badge is a check of the original, so an old one is not shown again. */
const AFRESH = { gcTime: 0, refetchOnWindowFocus: 'always' } as const;

/** Tabs that are left out while they are empty, so that the others fit on one line. */
const RARE: Filter[] = ['previews', 'changed'];

interface Place {
  phoneId: string;
  album: string;
}

export function AlbumScreen(place: Place): ReactNode {
  const phone = usePhone(place.phoneId);
  const { data: mode, isPending } = useAnswer('albums.modeOf', {
    phoneId: place.phoneId,
    album: place.album,
  });
  if (isPending) return null;
  if (!phone || !mode) return <PhoneScreen phoneId={place.phoneId} />;
  return <LinkedAlbum phone={phone} place={place} mode={MODES[mode].label} />;
}

function LinkedAlbum({ phone, place, mode }: { phone: PhoneView; place: Place; mode: string }): ReactNode {
  const ready = phone.state === 'ready';
  const overview = useAnswer('plans.overview', place, { enabled: ready });
  const [editing, setEditing] = useState(false);
  const run = usePhoneRun(phone.id);
  const waiting = overview.data?.actions ?? 0;
  const actions = ready && (
    <>
      <RefreshButton phoneId={phone.id} />
      <IconButton icon={Settings2} label="Album settings" onClick={() => setEditing(true)} />
      {run && <Button onClick={() => go({ screen: 'run', runId: run.runId })}>Show progress</Button>}
      {!run && waiting > 0 && (
        <Button variant="primary" onClick={() => go({ screen: 'review', scope: { ...place, goal: 'sync' } })}>
          Review {formatCount(waiting, 'change')}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={albumName(phone, place.album)}
      subtitle={`${phone.name} · ${place.album} · ${mode}`}
      actions={actions}
    >
      <WhenReady phone={phone}>
        <Loaded answer={overview} label="Comparing with your library…">
          {(data) => <Differences place={place} overview={data} />}
        </Loaded>
      </WhenReady>
      {editing && <LinkDialog phone={phone} album={place.album} onClose={() => setEditing(false)} />}
    </Page>
  );
}

function Differences({ place, overview }: { place: Place; overview: Overview }): ReactNode {
  const [filter, setFilter] = useState<Filter>('all');
  const say = useAbout();
  const options = Object.entries(FILTERS).flatMap(([key, words]) => {
    const label = say(words.label);
    const value = key as Filter;
    const count = overview.counts[value];
    return count === 0 && value !== filter && RARE.includes(value) ? [] : { value, label, count };
  });
  return (
    <>
      <Warnings phoneId={place.phoneId} warnings={overview.warnings.filter(({ album }) => album)} />
      <Segmented label="Show" value={filter} options={options} onChange={setFilter} />
      <Tiles key={filter} place={place} filter={filter} overview={overview} />
    </>
  );
}

function Tiles({ place, filter, overview }: { place: Place; filter: Filter; overview: Overview }): ReactNode {
  const say = useAbout();
  const tiles = usePaged('plans.tiles', { ...place, filter }, AFRESH);
  const viewed = usePaged('plans.tiles', { ...place, filter }, AFRESH);
  const selection = useTileSelection(place, filter, overview);
  return (
    <>
      <Loaded answer={tiles} empty={<EmptyState icon={ImageOff} title={say(FILTERS[filter].empty)} />}>
        {() => (
          <PhotoGrid
            paged={tiles}
            viewed={viewed}
            layout={TILES}
            selection={selection}
            about={(tile) => <AboutTile tile={tile} />}
          >
            {(tile) => <PhotoTile tile={tile} />}
          </PhotoGrid>
        )}
      </Loaded>
      <ActionBar place={place} overview={overview} filter={filter} selection={selection} />
    </>
  );
}

interface ActionBarProps {
  place: Place;
  overview: Overview;
  filter: Filter;
  selection: Selection;
}

/** Acts on the selection, or with none on the whole album. */
function ActionBar({ place, overview, filter, selection }: ActionBarProps): ReactNode {
  const [showingLeft, setShowingLeft] = useState(false);
  const { count, total, ranges } = selection;
  const chosen = count > 0 ? { planId: selection.chosen.listKey, filter, ranges } : undefined;
  // Whoever selects all has not looked at each, so the keep rules hold until they say otherwise.
  const keepRules = count > 1 && count === total;
  const review = (goal: 'restore' | 'offload') => () =>
    go({ screen: 'review', scope: { ...place, goal, selection: chosen, keepRules } });
  const aside = count === 0 && overview.left > 0 && (
    <Button variant="quiet" size="small" onClick={() => setShowingLeft(true)}>
      {formatNumber(overview.left)} left alone
    </Button>
  );
  return (
    <SelectionBar selection={selection} summary={formatCount(total, 'item')} aside={aside}>
      <Button
        icon={Undo2}
        disabled={overview.previews + overview.orphaned + overview.freedRaws === 0}
        onClick={review('restore')}
      >
        Bring back originals
      </Button>
      <Button icon={Feather} disabled={overview.counts.all === 0} onClick={review('offload')}>
        Free up space
      </Button>
      {showingLeft && <LeftDialog place={place} onClose={() => setShowingLeft(false)} />}
    </SelectionBar>
  );
}

function LeftDialog({ place, onClose }: { place: Place; onClose(): void }): ReactNode {
  return (
    <Dialog title="Files left alone" size="wide" onClose={onClose}>
      <LeftList paged={usePaged('plans.left', place)} />
    </Dialog>
  );
}
