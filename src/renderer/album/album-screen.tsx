import './album.css';
import { Feather, ImageOff, Settings2, Undo2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Ranges } from '../../shared/ipc/call.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { Filter, Overview, Scope } from '../../shared/ipc/plans.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Segmented } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Page } from '../components/page.tsx';
import { SelectableGrid } from '../components/selectable-grid.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatNumber } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { useActiveRun, usePhone } from '../lib/phones.ts';
import { countOf } from '../lib/ranges.ts';
import { go } from '../lib/route.ts';
import { LinkDialog } from '../phone/link-dialog.tsx';
import { PhoneScreen, RefreshButton } from '../phone/phone-screen.tsx';
import { WhenReady } from '../phone/when-ready.tsx';
import { albumName, MODES } from '../phone/words.ts';
import { LeftList } from '../review/left-list.tsx';
import { Warnings } from '../review/warnings.tsx';
import { PhotoTile } from './photo-tile.tsx';
import { Viewer } from './viewer.tsx';
import { FILTERS } from './words.ts';

const TILES = { minWidth: 132, gap: 12, height: (width: number): number => width + 22 };

interface Place {
  phoneId: string;
  album: string;
}

export function AlbumScreen(place: Place): ReactNode {
  const phone = usePhone(place.phoneId);
  const link = phone?.albums.find(({ path }) => path === place.album);
  if (!phone || !link) return <PhoneScreen phoneId={place.phoneId} />;
  return <LinkedAlbum phone={phone} place={place} mode={MODES[link.mode].label} />;
}

function LinkedAlbum({ phone, place, mode }: { phone: PhoneView; place: Place; mode: string }): ReactNode {
  const ready = phone.state === 'ready';
  const overview = useAnswer('plans.overview', place, { enabled: ready });
  const [editing, setEditing] = useState(false);
  const run = useActiveRun((each) => each.phoneId === phone.id);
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
  const options = Object.entries(FILTERS).map(([key, { label }]) => {
    const value = key as Filter;
    return { value, label, count: overview.counts[value] };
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
  const { planId } = overview;
  const tiles = usePaged('plans.tiles', { ...place, filter });
  const [viewing, setViewing] = useState<number>();
  // Positions mean nothing in the next plan, so a selection ends with its own.
  const [picked, setPicked] = useState<{ planId: string; ranges: Ranges }>();
  const ranges = picked?.planId === planId ? picked.ranges : [];
  const select = (next: Ranges): void => setPicked({ planId, ranges: next });

  return (
    <>
      <Loaded answer={tiles}>
        {(total) =>
          total === 0 ? (
            <EmptyState icon={ImageOff} title={FILTERS[filter].empty} />
          ) : (
            <SelectableGrid
              label="Photos and videos"
              paged={tiles}
              layout={TILES}
              selected={ranges}
              onSelect={select}
              onOpen={setViewing}
            >
              {(tile) => <PhotoTile tile={tile} />}
            </SelectableGrid>
          )
        }
      </Loaded>
      <ActionBar place={place} overview={overview} filter={filter} ranges={ranges} onSelect={select} />
      {viewing !== undefined && (
        <Viewer place={place} filter={filter} start={viewing} onClose={() => setViewing(undefined)} />
      )}
    </>
  );
}

interface ActionBarProps {
  place: Place;
  overview: Overview;
  filter: Filter;
  ranges: Ranges;
  onSelect(ranges: Ranges): void;
}

/** Acts on the selection, or with none on the whole album. */
function ActionBar({ place, overview, filter, ranges, onSelect }: ActionBarProps): ReactNode {
  const [showingLeft, setShowingLeft] = useState(false);
  const count = countOf(ranges);
  const total = overview.counts[filter];
  const selection = count > 0 ? { planId: overview.planId, filter, ranges } : undefined;
  const review = (goal: Scope['goal']) => () =>
    go({ screen: 'review', scope: { ...place, goal, selection } });
  return (
    <footer className="action-bar row">
      {selection && <IconButton icon={X} size="small" label="Clear selection" onClick={() => onSelect([])} />}
      <span role="status" className="figure">
        {selection ? <strong>{formatNumber(count)} selected</strong> : formatCount(total, 'item')}
      </span>
      {count < total && (
        <Button variant="quiet" size="small" onClick={() => onSelect([[0, total]])}>
          Select all
        </Button>
      )}
      {!selection && overview.left > 0 && (
        <Button variant="quiet" size="small" onClick={() => setShowingLeft(true)}>
          {formatNumber(overview.left)} left alone
        </Button>
      )}
      <span className="grow" />
      <Button icon={Undo2} disabled={overview.previews + overview.orphaned === 0} onClick={review('restore')}>
        Bring back originals
      </Button>
      <Button icon={Feather} disabled={overview.counts.all === 0} onClick={review('offload')}>
        Free up space
      </Button>
      {showingLeft && <LeftDialog place={place} onClose={() => setShowingLeft(false)} />}
    </footer>
  );
}

function LeftDialog({ place, onClose }: { place: Place; onClose(): void }): ReactNode {
  return (
    <Dialog title="Files left alone" size="wide" onClose={onClose}>
      <LeftList paged={usePaged('plans.left', place)} />
    </Dialog>
  );
}
