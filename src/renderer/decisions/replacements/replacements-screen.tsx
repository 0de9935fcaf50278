import { Replace, Split } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReplacementRow, ReplacementsView } from '../../../shared/ipc/decisions.ts';
import type { UnapprovedState, WaitingEdits } from '../../../shared/photo.ts';
import { Segmented } from '../../components/controls.tsx';
import { Confirm } from '../../components/dialog.tsx';
import { Page } from '../../components/page.tsx';
import { RowText } from '../../components/row-text.tsx';
import { SelectableGrid } from '../../components/selectable-grid.tsx';
import { SelectionBar } from '../../components/selection-bar.tsx';
import { Badge, EmptyState, Loaded, Notice } from '../../components/states.tsx';
import { useAnswer } from '../../lib/calls.ts';
import { formatCount, formatSize } from '../../lib/format.ts';
import { type Selection, useSelection } from '../../lib/selection.ts';
import { Compare } from '../parts/compare.tsx';
import { LastCheck } from '../parts/last-check.tsx';
import { Heading, type Queue, QueueView, useQueue } from '../parts/queue.tsx';
import { ROWS, Swap, Tick } from '../parts/selection.tsx';
import { type Answering, Answers, useAnswering } from './answers.tsx';
import { FolderChanges } from './folder-changes.tsx';
import { ONLY_ON_PHONE, whereKept } from './words.ts';

const VIEWS = [
  { value: false, label: 'One by one' },
  { value: true, label: 'All at once' },
];

export function ReplacementsScreen(): ReactNode {
  const [wanted, setWanted] = useState<UnapprovedState>('waiting');
  const declined =
    useAnswer('replacements.list', { state: 'declined', offset: 0, limit: 1 }).data?.total ?? 0;
  const state = declined > 0 ? wanted : 'waiting';
  // Once nothing is declined that view is gone. Forget it, or the next decline would switch back to it.
  if (state !== wanted) setWanted(state);
  const states = [
    { value: 'waiting', label: 'Waiting' },
    { value: 'declined', label: 'Declined', count: declined },
  ] as const;
  const view = useAnswer('replacements.view', { state });
  const queue = useQueue('replacements.list', { state });
  const answering = useAnswering(state, view.data?.waitingEdits !== null);
  const [wantsAll, setWantsAll] = useState(false);
  const several = (view.data?.count ?? 0) > 1;

  function content(list: ReplacementsView): ReactNode {
    if (list.count === 0) return <NoneWaiting />;
    if (several && wantsAll) {
      const open = (index: number): void => {
        queue.select(index);
        setWantsAll(false);
      };
      return <AllEdits list={list} queue={queue} answering={answering} onOpen={open} />;
    }
    return (
      <QueueView
        label="Edits"
        queue={queue}
        summary={({ edit, name, album }) => ({ side: edit, title: name, detail: album })}
      >
        {(row) => <OneEdit row={row} answering={answering} waitingEdits={list.waitingEdits} />}
      </QueueView>
    );
  }

  return (
    <Page
      title="Replacements"
      subtitle="Photos edited on a phone or in the Albums folder. The old one stays current until you say."
      actions={
        <>
          {several && <Segmented label="Show" value={wantsAll} options={VIEWS} onChange={setWantsAll} />}
          {declined > 0 && (
            <Segmented<UnapprovedState>
              label="Edits to show"
              value={state}
              options={states}
              onChange={setWanted}
            />
          )}
        </>
      }
    >
      <FolderChanges />
      <Loaded answer={view} label="Looking for edits…">
        {content}
      </Loaded>
    </Page>
  );
}

function NoneWaiting(): ReactNode {
  return (
    <EmptyState icon={Replace} title="No edits are waiting" actions={<LastCheck />}>
      When you crop or retouch a photo that is already backed up, you compare the two here.
    </EmptyState>
  );
}

interface OneEditProps {
  row: ReplacementRow;
  answering: Answering;
  waitingEdits: WaitingEdits;
}

function OneEdit({ row, answering, waitingEdits }: OneEditProps): ReactNode {
  const { key, name, album, phoneName, conflicts, leftBehind, keepsOld, stored, old, edit } = row;
  const pixels = useAnswer('replacements.measure', { key }, { enabled: answering.state === 'waiting' }).data;
  return (
    <>
      <Heading title={name}>
        {album} · edited on {phoneName}
      </Heading>
      {conflicts && (
        <Notice tone="warning" icon={Split}>
          Your library has had another version of this photo since the one you edited. This edit can’t replace
          it outright: it becomes a conflict, and both are kept until you choose.
        </Notice>
      )}
      {leftBehind && <Notice tone="warning">{leftBehind}</Notice>}
      <Compare
        panes={[
          { label: stored ? 'Current version' : 'In your library', side: old },
          { label: 'The edit', side: { ...edit, ...pixels } },
        ]}
      />
      <footer className="row">
        <p className="grow soft small">
          {!conflicts && `A replaced photo ${keepsOld ? 'stays in its history' : 'goes to the trash'}. `}
          {whereKept(waitingEdits, stored)}
        </p>
        <Answers answering={answering} chosen={{ key }} conflicts={conflicts} />
      </footer>
    </>
  );
}

interface AllEditsProps {
  list: ReplacementsView;
  queue: Queue<ReplacementRow>;
  answering: Answering;
  onOpen(index: number): void;
}

function AllEdits({ list, queue, answering, onOpen }: AllEditsProps): ReactNode {
  const selection = useSelection(list);
  const [declining, setDeclining] = useState<Selection>();
  // Where the library cannot store edits, declining several at once asks for confirmation.
  const answer: Answering['answer'] = (chosen, given) =>
    given === 'decline' && selection.count > 1 && !list.waitingEdits
      ? setDeclining(selection)
      : answering.answer(chosen, given);
  return (
    <>
      <Loaded answer={queue.rows}>
        {() => (
          <SelectableGrid
            label="Edits"
            paged={queue.rows}
            layout={ROWS}
            selection={selection}
            onOpen={onOpen}
          >
            {(row) => <EditRow row={row} />}
          </SelectableGrid>
        )}
      </Loaded>
      <SelectionBar selection={selection} summary={formatCount(list.count, 'edit')}>
        <Answers
          answering={{ ...answering, answer }}
          chosen={selection.count > 0 ? selection.chosen : null}
        />
      </SelectionBar>
      {declining && (
        <Confirm
          title={`Leave ${formatCount(declining.count, 'edit')} out of your library?`}
          action="Keep the old ones"
          onClose={() => setDeclining(undefined)}
          onConfirm={() => {
            answering.answer(declining.chosen, 'decline');
            setDeclining(undefined);
          }}
        >
          <p>{ONLY_ON_PHONE} You won’t be asked about these again.</p>
        </Confirm>
      )}
    </>
  );
}

function EditRow({
  row: { name, album, phoneName, conflicts, leftBehind, old, edit },
}: {
  row: ReplacementRow;
}): ReactNode {
  return (
    <div className="list-row">
      <Tick />
      <Swap from={old} to={edit} />
      <RowText name={name} detail={`${album} · edited on ${phoneName}`} />
      {leftBehind && <Badge tone="warning">Loses faces or a crop</Badge>}
      {conflicts && (
        <Badge tone="warning" icon={Split}>
          Becomes a conflict
        </Badge>
      )}
      <span className="soft figure">
        {formatSize(old.size)} → {formatSize(edit.size)}
      </span>
    </div>
  );
}
