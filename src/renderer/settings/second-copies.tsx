import type { ReactNode } from 'react';
import type { UnusedCopy } from '../../shared/copies.ts';
import { holdingOf, sameDiskOf, shortfallOf, standingOf, whyUnused } from '../../shared/copy-words.ts';
import type { CopiesView, CopyView } from '../../shared/ipc/copies.ts';
import type { Task } from '../../shared/ipc/library.ts';
import { TASK_LABELS } from '../../shared/run-words.ts';
import { Button } from '../components/button.tsx';
import { CommandButton } from '../components/command-button.tsx';
import { Checkbox, ProgressBar } from '../components/controls.tsx';
import { ConfirmCommand, DialogButton } from '../components/dialog.tsx';
import { Badge, ErrorState, Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatNumber, formatRelative } from '../lib/format.ts';
import { AddCopy } from './add-copy.tsx';
import { placesOptions } from './options.ts';
import { SelectSetting, Setting, SettingGroup } from './setting.tsx';
import { Problems, useTask } from './tasks.tsx';

const TONES = { Away: 'warning', Incomplete: 'warning', Complete: 'good' } as const;
const WAIT_FOR_DISK_MS = 5000;

export function SecondCopies(): ReactNode {
  const task = useTask('copy');
  const { data, error, refetch } = useAnswer('copies.list', undefined, {
    refetchOnMount: 'always',
    refetchOnWindowFocus: 'always',
    refetchInterval: ({ state }) => (state.data?.copies.some(({ here }) => !here) ? WAIT_FOR_DISK_MS : false),
  });
  const busy = task?.result === null;
  return (
    <SettingGroup title="Second copies">
      {error && <ErrorState failure={error} onRetry={refetch} />}
      {data?.copies.map((copy) => (
        <CopyRow key={copy.id} copy={copy} task={task} />
      ))}
      {data?.unused.map((copy) => (
        <UnusedRow key={copy.id} copy={copy} busy={busy} />
      ))}
      {task?.result && task.result.failed > 0 && (
        <div className="copy-notice">
          <Notice tone="danger">
            The last update could not copy {formatCount(task.result.failed, 'file')}.
            <Problems problems={task.result.problems} />
          </Notice>
        </div>
      )}
      <AddCopy first={!data?.copies.length} disabled={busy} />
      {data && (data.copies.length > 0 || data.asked > 1) && <BeforeFreeing {...data} />}
    </SettingGroup>
  );
}

function CopyRow({ copy, task }: { copy: CopyView; task?: Task | null }): ReactNode {
  const busy = task?.result === null;
  const updating = busy && copy.updating;
  const standing = standingOf(copy);
  const sameDisk = sameDiskOf(copy);
  const label = (
    <>
      {copy.location}{' '}
      <Badge
        tone={updating ? 'accent' : sameDisk && copy.here && copy.complete ? 'neutral' : TONES[standing]}
      >
        {updating ? 'Updating' : standing}
      </Badge>
    </>
  );
  const text = (
    <>
      {sameDisk && <p className="copy-warning">{sameDisk}</p>}
      <p>{copy.problem ?? copy.failure}</p>
      {updating ? (
        <p>
          {task.total > 0 ? `${formatNumber(task.done)} of ${formatCount(task.total, 'photo')}` : 'Starting…'}
        </p>
      ) : (
        <p>
          {holdingOf(copy)}
          {copy.here && copy.verifiedAt !== null && ` Last read in full ${formatRelative(copy.verifiedAt)}.`}
        </p>
      )}
    </>
  );
  return (
    <section className="copy" aria-label={copy.location}>
      <Setting label={label} text={text}>
        {updating ? (
          <CommandButton command="task.stop">Stop</CommandButton>
        ) : (
          <>
            <CommandButton disabled={busy} command="copies.update" input={copy.id}>
              Update now
            </CommandButton>
            <Remove {...copy} disabled={busy} />
          </>
        )}
      </Setting>
      {updating && (
        <div className="task">
          <ProgressBar {...task} label={TASK_LABELS.copy} />
        </div>
      )}
      <WithArchives {...copy} />
    </section>
  );
}

function WithArchives({ id, archives }: CopyView): ReactNode {
  const hasAny = useAnswer('archives.list', undefined).data?.archives.length;
  const include = useCommand('copies.includeArchives');
  if (!hasAny) return null;
  return (
    <Setting label="Include archives" text="This copy also keeps the photos that are only in an archive.">
      <Checkbox
        label="Include archives"
        checked={archives}
        pending={include.isPending}
        onChange={(included) => include.mutate({ id, included })}
      />
    </Setting>
  );
}

function UnusedRow({ copy, busy }: { copy: UnusedCopy; busy: boolean }): ReactNode {
  const label = (
    <>
      {copy.location} <Badge tone="warning">Off</Badge>
    </>
  );
  return (
    <section className="copy" aria-label={copy.location}>
      <Setting label={label} text={whyUnused(copy)}>
        <Remove {...copy} disabled={busy} />
      </Setting>
    </section>
  );
}

function Remove({ id, location, disabled }: { id: string; location: string; disabled: boolean }): ReactNode {
  const question = { title: 'Stop keeping this second copy?', action: 'Remove' };
  return (
    <DialogButton disabled={disabled} label="Remove…">
      {(close) => (
        <ConfirmCommand {...question} command="copies.remove" input={id} onClose={close}>
          <p className="copy">Albumen takes {location} off the list. Nothing there is deleted.</p>
        </ConfirmCommand>
      )}
    </DialogButton>
  );
}

function BeforeFreeing({ asked, places }: CopiesView): ReactNode {
  const save = useCommand('app.save');
  const shortfall = shortfallOf({ asked, places });
  const ask = (copiesBeforeFreeing: number): void => save.mutate({ copiesBeforeFreeing });
  return (
    <div>
      <SelectSetting
        label="Before freeing space"
        text="Each original is first read back from this many places."
        value={asked}
        options={placesOptions(asked, places)}
        onChange={ask}
      />
      {shortfall && (
        <div className="task">
          <Notice
            tone="warning"
            actions={
              <Button size="small" onClick={() => ask(places)}>
                Ask for {formatCount(places, 'place')}
              </Button>
            }
          >
            {shortfall} Add a copy on another disk, or ask for fewer.
          </Notice>
        </div>
      )}
    </div>
  );
}
