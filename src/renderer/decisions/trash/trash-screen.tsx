import { SearchX, Trash2, TriangleAlert, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Chosen, ListView, TrashRow } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { SearchField } from '../../components/controls.tsx';
import { Page } from '../../components/page.tsx';
import { RowText } from '../../components/row-text.tsx';
import { SelectableGrid } from '../../components/selectable-grid.tsx';
import { SelectionBar } from '../../components/selection-bar.tsx';
import { Badge, EmptyState, Loaded, Notice } from '../../components/states.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { useAnswer } from '../../lib/calls.ts';
import { formatCount, formatNames, formatRelative, formatSize, formatTally } from '../../lib/format.ts';
import { usePaged } from '../../lib/paged.ts';
import { useSelection } from '../../lib/selection.ts';
import { allOf, ROWS, Tick } from '../parts/selection.tsx';
import { EmptyDialog, type Emptying } from './empty-dialog.tsx';
import { type Restoring, useRestoring } from './restoring.tsx';
import { TrashedDialog } from './trashed-dialog.tsx';
import { expiryOf } from './words.ts';

export function TrashScreen(): ReactNode {
  const [search, setSearch] = useState('');
  const [emptying, setEmptying] = useState<Emptying>();
  const restoring = useRestoring();
  const whole = useAnswer('trash.view', { search: '' }).data;
  const found = useAnswer('trash.view', { search });
  const ask = (title: string, chosen: Chosen): void => setEmptying({ title, items: { search, chosen } });

  const actions = whole && (whole.count > 0 || search !== '') && (
    <>
      <SearchField label="Search the trash" value={search} onChange={setSearch} />
      {whole.purges && (
        <Button
          disabled={search !== ''}
          title={search === '' ? undefined : 'Clear the search first, so that you see all that would go.'}
          onClick={() => ask('Empty the trash?', allOf(whole))}
        >
          Empty the trash…
        </Button>
      )}
    </>
  );
  const retention = whole?.retention ?? null;
  const span = retention === null ? 'until you empty it' : `for ${formatCount(retention, 'day')}`;
  return (
    <Page title="Trash" subtitle={whole ? `Kept ${span}.` : '\u00a0'} actions={actions}>
      <Overdue />
      {restoring.sequel}
      <Loaded answer={found}>
        {(list) =>
          list.count === 0 ? (
            <Nothing search={search} />
          ) : (
            <Items
              search={search}
              list={list}
              restoring={restoring}
              onDelete={(chosen) => ask('Delete the selection?', chosen)}
            />
          )
        }
      </Loaded>
      {emptying && <EmptyDialog {...emptying} onClose={() => setEmptying(undefined)} />}
    </Page>
  );
}

function Overdue(): ReactNode {
  const { data } = useAnswer('trash.overdue', undefined);
  if (!data || data.displaced.count + data.unchecked.count === 0) return null;
  const { displaced, unchecked } = data;
  return (
    <Notice tone="warning">
      <strong>{formatCount(displaced.count + unchecked.count, 'expired item')} will be kept.</strong>
      {displaced.count > 0 &&
        ` Your albums have only a degraded copy of ${formatNames(displaced.names, displaced.count)}, which Repair can mend.`}
      {unchecked.count > 0 &&
        ` ${formatNames(unchecked.names, unchecked.count)} could not be checked, and may be the last good ${unchecked.count === 1 ? 'copy' : 'copies'}.`}
    </Notice>
  );
}

function Nothing({ search }: { search: string }): ReactNode {
  return search === '' ? (
    <EmptyState icon={Trash2} title="The trash is empty">
      Deleted photos and replaced versions wait here, so that you can bring them back.
    </EmptyState>
  ) : (
    <EmptyState icon={SearchX} title="Nothing matches">
      No name or album in the trash has “{search}” in it.
    </EmptyState>
  );
}

interface ItemsProps {
  search: string;
  list: ListView & { size: number; purges: boolean };
  restoring: Restoring;
  onDelete(chosen: Chosen): void;
}

function Items({ search, list, restoring, onDelete }: ItemsProps): ReactNode {
  const rows = usePaged('trash.list', { search });
  const selection = useSelection(list);
  const [opened, setOpened] = useState<TrashRow>();
  // The keyboard may open a row whose page is still loading.
  const [wanted, setWanted] = useState<number>();
  const arrived = wanted === undefined ? undefined : rows.at(wanted);
  if (arrived) {
    setWanted(undefined);
    setOpened(arrived);
  }
  const { chosen, count } = selection;
  return (
    <>
      <Loaded answer={rows}>
        {() => (
          <SelectableGrid
            label="Items in the trash"
            paged={rows}
            layout={ROWS}
            selection={selection}
            onOpen={setWanted}
          >
            {(row) => <Item row={row} />}
          </SelectableGrid>
        )}
      </Loaded>
      <SelectionBar selection={selection} summary={formatTally(list)}>
        {list.purges && (
          <Button disabled={count === 0 || restoring.isPending} onClick={() => onDelete(chosen)}>
            Delete for good…
          </Button>
        )}
        <Button
          variant="primary"
          icon={Undo2}
          disabled={count === 0}
          busy={restoring.isPending}
          onClick={() => restoring.restore({ search, chosen })}
        >
          Restore
        </Button>
      </SelectionBar>
      {opened && <TrashedDialog row={opened} restoring={restoring} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function Item({ row }: { row: TrashRow }): ReactNode {
  const { album, name, why, lastCopy, version } = row;
  return (
    <div className="list-row">
      <Tick />
      <Thumbnail picture={version.picture} name={name} />
      <RowText name={name} detail={`${album} · ${why}`} hint={`${album}/${name}\n${why}`} />
      {version.damaged && <Badge tone="danger">Damaged</Badge>}
      {lastCopy && (
        <Badge tone="danger" icon={TriangleAlert}>
          Last copy
        </Badge>
      )}
      <span className="row-end soft small figure">
        <span>
          {formatSize(version.size)}
          {version.trash && ` · ${formatRelative(version.trash.trashedAt)}`}
        </span>
        <span>{expiryOf(row)}</span>
      </span>
    </div>
  );
}
