import { Check } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Timeline } from '../../shared/ipc/photos.ts';
import { isRaw, mediaKindOf } from '../../shared/media-kind.ts';
import type { SelectableHandle } from '../components/selectable-grid.tsx';
import { SelectionBar } from '../components/selection-bar.tsx';
import { Badge, ErrorState } from '../components/states.tsx';
import { answers } from '../lib/calls.ts';
import { formatCount, formatDate, formatMonth, formatTally } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { covers, toggled } from '../lib/ranges.ts';
import { type Selection, useSelection } from '../lib/selection.ts';
import { AddToAlbumButton, TakeOutButton } from './arrange-button.tsx';
import { ExportButton } from './export-button.tsx';
import { MonthRail } from './month-rail.tsx';
import { PhotoGrid } from './photo-grid.tsx';
import { SendButton } from './send-button.tsx';
import { Tile } from './tile.tsx';

const TILES = { minWidth: 124, gap: 6, height: (width: number): number => width };

interface TimelineProps {
  timeline: Timeline;
  query: string;
  album?: string;
}

/** A new `query` starts at the top, whereas a changed library leaves the view where it is. */
export function TimelineView({ timeline, query, album }: TimelineProps): ReactNode {
  const { listKey, count, months } = timeline;
  const paged = { ...usePaged('photos.page', { listKey }), data: count };
  const viewed = { ...usePaged('photos.page', { listKey }), data: count };
  const selection = useSelection(timeline);
  const grid = useRef<SelectableHandle>(null);
  const [top, setTop] = useState(0);
  const counts = useMemo(() => months.map((month) => month.count), [months]);
  const jump = (section: number): void =>
    grid.current?.goTo(
      counts.slice(0, section).reduce((sum, each) => sum + each, 0),
      'start',
    );
  useEffect(() => grid.current?.goTo(0, 'start'), [query]);

  if (paged.error) return <ErrorState failure={paged.error} onRetry={() => answers.invalidateQueries()} />;
  const heading = (section: number, first: number): ReactNode => (
    <MonthHeading {...(months[section] as Timeline['months'][number])} first={first} selection={selection} />
  );
  return (
    <>
      <div className="timeline">
        <PhotoGrid
          ref={grid}
          paged={paged}
          viewed={viewed}
          layout={TILES}
          sections={{ counts, headingHeight: 46, heading, onTop: setTop }}
          selection={selection}
        >
          {({ picture, name, takenAt, damaged, companions }) => (
            <Tile picture={picture} name={name} hint={formatDate(takenAt)}>
              {damaged ? (
                <Badge tone="danger">Damaged</Badge>
              ) : (
                companions && <Badge>{pairLabel([{ name }, ...companions])}</Badge>
              )}
            </Tile>
          )}
        </PhotoGrid>
        <MonthRail months={months} current={top} onJump={jump} />
      </div>
      <SelectionBar selection={selection} summary={formatTally(timeline)}>
        {selection.count > 0 && album && (
          <TakeOutButton chosen={selection.chosen} count={selection.count} album={album} />
        )}
        <AddToAlbumButton chosen={selection.chosen} count={selection.count} album={album} />
        <SendButton chosen={selection.chosen} count={selection.count} />
        <ExportButton chosen={selection.chosen} disabled={selection.count === 0} />
      </SelectionBar>
    </>
  );
}

function pairLabel(files: { name: string }[]): string {
  const labels = [
    files.some(({ name }) => isRaw(name)) && 'RAW',
    files.some(({ name }) => mediaKindOf(name) === 'video') && 'Live',
  ];
  return labels.filter(Boolean).join(', ');
}

interface MonthHeadingProps {
  month: string;
  count: number;
  first: number;
  selection: Selection;
}

function MonthHeading({ month, count, first, selection: { ranges, select } }: MonthHeadingProps): ReactNode {
  const range: [number, number] = [first, first + count];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the keyboard selects in the grid
    <div
      className="month-heading"
      title="Select this month"
      data-selected={covers(ranges, range)}
      onClick={() => select(toggled(ranges, range))}
    >
      <h2>{formatMonth(month)}</h2>
      <span className="soft figure">{formatCount(count, 'item')}</span>
      <Check />
    </div>
  );
}
