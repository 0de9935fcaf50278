import type { ReactNode } from 'react';
import {
  changesIn,
  FORGETTING,
  holdingOf,
  lossesIn,
  notCoveredIn,
  REMOVAL,
  standingOf,
  WHY_NOT_COVERED,
  wordLoss,
} from '../../shared/archive-words.ts';
import type { Recovered } from '../../shared/archives.ts';
import type { ArchiveRow, ArchivesView } from '../../shared/ipc/archives.ts';
import { Button } from '../components/button.tsx';
import { ProgressBar } from '../components/controls.tsx';
import { ConfirmCommand, DialogButton } from '../components/dialog.tsx';
import { Badge, ErrorState, Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatNumber, formatRelative } from '../lib/format.ts';
import { Setting, SettingGroup } from './setting.tsx';
import { Problems } from './tasks.tsx';

const TONES = {
  Away: 'warning',
  'Not fully read': 'warning',
  'Needs a look': 'warning',
  Catalogued: 'good',
} as const;
const FOLLOW_SCAN_MS = 500;
const WAIT_FOR_DISK_MS = 5000;

function pause(view: ArchivesView | undefined): number | false {
  if (view?.archives.some(({ scanning }) => scanning)) return FOLLOW_SCAN_MS;
  return view?.archives.some(({ here }) => !here) ? WAIT_FOR_DISK_MS : false;
}

export function Archives(): ReactNode {
  return (
    <SettingGroup title="Archives">
      <ArchiveList />
    </SettingGroup>
  );
}

/** Each archive, followed live, and the way to add one. */
export function ArchiveList(): ReactNode {
  const { data, error, refetch } = useAnswer('archives.list', undefined, {
    refetchOnMount: 'always',
    refetchOnWindowFocus: 'always',
    refetchInterval: ({ state }) => pause(state.data),
  });
  const add = useCommand('archives.addFolder');
  if (error) return <ErrorState failure={error} onRetry={refetch} />;
  const isOwn = data?.refusal === null;
  return (
    <>
      {data?.archives.map((archive) => (
        <Row key={archive.id} archive={archive} isOwn={isOwn} />
      ))}
      <Setting
        label={data?.archives.length ? 'Another archive' : 'Photos you already have'}
        text={data?.refusal ?? 'A folder here or on a NAS is catalogued where it lies, and only ever read.'}
      >
        {isOwn && (
          <Button busy={add.isPending} onClick={() => add.mutate(undefined)}>
            Add a folder…
          </Button>
        )}
      </Setting>
    </>
  );
}

function Row({ archive, isOwn }: { archive: ArchiveRow; isOwn: boolean }): ReactNode {
  const { id, location, here, scanning, found, scannedAt } = archive;
  const scan = useCommand('archives.scan');
  const stop = useCommand('archives.stop');
  const standing = standingOf(archive);
  const label = (
    <>
      {location} <Badge tone={scanning ? 'accent' : TONES[standing]}>{scanning ? 'Reading' : standing}</Badge>
    </>
  );
  const text = scanning ? (
    <p>
      {scanning.total > 0
        ? `${formatNumber(scanning.done)} of ${formatCount(scanning.total, 'file')}. They appear in Photos as they are read.`
        : 'Listing its folders…'}
    </p>
  ) : (
    <>
      <p>{archive.problem ?? archive.failure}</p>
      <p>
        {holdingOf(archive)}
        {scannedAt !== null && ` Scanned ${formatRelative(scannedAt)}.`} {here && found && changesIn(found)}
      </p>
    </>
  );
  return (
    <section className="copy" aria-label={location}>
      <Setting label={label} text={text}>
        {scanning && <Button onClick={() => stop.mutate(id)}>Stop</Button>}
        {!scanning && isOwn && (
          <>
            <Button onClick={() => scan.mutate(id)}>{archive.complete ? 'Scan now' : 'Go on'}</Button>
            <Remove {...archive} />
          </>
        )}
      </Setting>
      {scanning && (
        <div className="task">
          <ProgressBar {...scanning} label="Reading the archive" />
        </div>
      )}
      {!scanning && isOwn && <Findings archive={archive} />}
    </section>
  );
}

function Findings({ archive }: { archive: ArchiveRow }): ReactNode {
  const { id } = archive;
  const [losses, notCovered] = [lossesIn(archive), notCoveredIn(archive)];
  const { data } = useAnswer('archives.details', id, { enabled: losses !== null || notCovered !== null });
  const recover = useCommand('archives.recover');
  return (
    <>
      {losses && (
        <div className="task">
          <Notice tone="warning">
            {losses}
            <Paths rows={data?.losses.map((loss) => ({ path: loss.path, reason: wordLoss(loss) })) ?? []} />
            <div className="archive-actions">
              {data?.losses.some(({ keptIn }) => keptIn.length > 0) && (
                <Button size="small" busy={recover.isPending} onClick={() => recover.mutate(id)}>
                  Get them back
                </Button>
              )}
              <Forget id={id} onDone={recover.reset} />
            </div>
          </Notice>
        </div>
      )}
      {recover.data && <Recoveries results={recover.data} />}
      {notCovered && (
        <details className="task small">
          <summary>{notCovered}</summary>
          <Paths
            rows={
              data?.notCovered.map(({ path, reason }) => ({ path, reason: WHY_NOT_COVERED[reason] })) ?? []
            }
          />
        </details>
      )}
    </>
  );
}

function Paths({ rows }: { rows: { path: string; reason: string }[] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="task-problems small selectable" tabIndex={0}>
      {rows.map(({ path, reason }) => (
        <p key={`${path} ${reason}`}>
          <strong>{path}</strong> {reason}
        </p>
      ))}
    </div>
  );
}

function Recoveries({ results }: { results: Recovered[] }): ReactNode {
  const failed = results.filter(({ recovered }) => !recovered);
  const back = results.length - failed.length;
  return (
    <div className="task" aria-live="polite">
      <Notice tone={failed.length > 0 ? 'danger' : 'good'}>
        {back > 0 &&
          `${formatCount(back, 'photo is', 'photos are')} now in the library’s own folder. The archive was not changed. `}
        {failed.length > 0 && `${formatCount(failed.length, 'photo')} could not be got back.`}
        {failed.length > 0 && <Problems problems={failed} />}
      </Notice>
    </div>
  );
}

function Forget({ id, onDone }: { id: string; onDone(): void }): ReactNode {
  return (
    <DialogButton size="small" label="I meant that…">
      {(close) => (
        <ConfirmCommand
          title="Accept the archive as it is?"
          action="Accept"
          command="archives.forget"
          onDone={onDone}
          input={id}
          onClose={close}
        >
          {FORGETTING}
        </ConfirmCommand>
      )}
    </DialogButton>
  );
}

function Remove({ id, location }: ArchiveRow): ReactNode {
  return (
    <DialogButton label="Remove…">
      {(close) => (
        <ConfirmCommand
          title="Stop cataloguing this archive?"
          action="Remove"
          command="archives.remove"
          input={id}
          onClose={close}
        >
          <p className="copy">
            Albumen takes {location} off the list. {REMOVAL}
          </p>
        </ConfirmCommand>
      )}
    </DialogButton>
  );
}
