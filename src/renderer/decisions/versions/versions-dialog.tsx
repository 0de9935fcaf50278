import { Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { NumberedVersion, VersionRow } from '../../../shared/ipc/decisions.ts';
import { type EditAnswer, isUnapproved, type VersionState } from '../../../shared/photo.ts';
import { Button } from '../../components/button.tsx';
import { CommandButton } from '../../components/command-button.tsx';
import { ConfirmCommand, Dialog } from '../../components/dialog.tsx';
import { Badge, Notice, type Tone } from '../../components/states.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatDate } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { Compare, type Pane } from '../parts/compare.tsx';
import { QueueView, useQueue } from '../parts/queue.tsx';

const STATES: Record<VersionState, { label: string; tone: Tone; text: string }> = {
  current: { label: 'Current', tone: 'good', text: 'This is the version in your album.' },
  previous: {
    label: 'Earlier',
    tone: 'neutral',
    text: 'Reverting keeps the current version in this history.',
  },
  conflict: { label: 'In conflict', tone: 'warning', text: 'This edit is a rival of the current version.' },
  waiting: { label: 'Waiting', tone: 'accent', text: 'This edit is stored, and waits for your answer.' },
  declined: { label: 'Declined', tone: 'neutral', text: 'You kept the old one. This edit stays stored.' },
  trashed: { label: 'In the trash', tone: 'neutral', text: 'Reverting takes this version out of the trash.' },
  purged: {
    label: 'Deleted for good',
    tone: 'neutral',
    text: 'This version is gone: only its record is left.',
  },
};

const LOCKED = {
  label: 'Locked',
  tone: 'neutral',
  text: 'Albumen cannot open the library’s locked folder.',
} as const;

function stateOf({ locked, state }: VersionRow['version']): (typeof STATES)[VersionState] {
  return locked ? LOCKED : STATES[state];
}

/** A photo's history. */
export function Versions({ photoId, onClose }: { photoId: string; onClose(): void }): ReactNode {
  const queue = useQueue('versions.list', { photoId });
  const name = queue.current?.name;
  return (
    <Dialog title={name ? `Versions of ${name}` : 'Versions'} size="full" onClose={onClose}>
      <QueueView
        numbered
        label="Versions"
        queue={queue}
        summary={({ number, version }) => ({
          side: version,
          title: `Version ${number} · ${stateOf(version).label}`,
          detail: formatDate(version.createdAt),
        })}
      >
        {(row) => <OneVersion photoId={photoId} row={row} onTrashed={onClose} />}
      </QueueView>
    </Dialog>
  );
}

function paneOf({ number, version }: NumberedVersion): Pane {
  const { label, tone } = version.damaged ? { label: 'Damaged', tone: 'danger' as const } : stateOf(version);
  return {
    label: `Version ${number}`,
    side: version,
    badge: <Badge tone={tone}>{label}</Badge>,
    children: (
      <p className="soft small">
        Backed up from {version.source}, {formatDate(version.createdAt)}
      </p>
    ),
  };
}

function EditAnswers({ row: { name, number, version } }: { row: VersionRow }): ReactNode {
  const command = useCommand('versions.answer', (state) =>
    toast(`Version ${number} of ${name} is ${STATES[state].label.toLowerCase()}`, STATES[state].text),
  );
  const button = (answer: EditAnswer, label: string): ReactNode => (
    <Button
      variant={answer === 'replace' ? 'primary' : 'secondary'}
      busy={command.isPending && command.variables.answer === answer}
      onClick={() => command.mutate({ versionId: version.id, answer })}
    >
      {label}
    </Button>
  );
  return (
    <>
      {version.state === 'declined'
        ? button('reopen', 'Ask me again')
        : button('decline', 'Keep the old one')}
      {button('replace', 'Replace')}
    </>
  );
}

interface OneVersionProps {
  photoId: string;
  row: VersionRow;
  onTrashed(): void;
}

function textOf({ version, current, revertTrashes }: VersionRow): string {
  const displaces = revertTrashes && current && ['previous', 'conflict', 'trashed'].includes(version.state);
  return displaces ? `Version ${current.number} goes to the trash in its place.` : stateOf(version).text;
}

function OneVersion({ photoId, row, onTrashed }: OneVersionProps): ReactNode {
  const { name, number, version, current } = row;
  const [asking, setAsking] = useState(false);
  const reverted = (): void =>
    toast(`Version ${number} of ${name} is current`, 'It was read back, and its checksum confirmed.');
  function trashed(companions: { name: string }[]): void {
    const stays = companions.map((other) => `${other.name} was taken with it, and stays.`);
    toast(`${name} is in the trash`, stays.join(' '));
    onTrashed();
  }
  const isCurrent = version.state === 'current';
  return (
    <>
      <Compare panes={(current && !isCurrent ? [row, current] : [row]).map(paneOf)} />
      <footer className="row">
        <p className="grow soft">{textOf(row)}</p>
        {current && version.state !== 'waiting' && (
          <Button icon={Trash2} onClick={() => setAsking(true)}>
            Move photo to the trash…
          </Button>
        )}
        {isUnapproved(version) && <EditAnswers row={row} />}
        {!isCurrent && !isUnapproved(version) && version.state !== 'purged' && (
          <CommandButton
            variant="primary"
            icon={Undo2}
            command="versions.revert"
            input={{ versionId: version.id }}
            onDone={reverted}
          >
            {version.state === 'conflict' ? `Make version ${number} current` : `Revert to version ${number}`}
          </CommandButton>
        )}
      </footer>
      {asking && (
        <ConfirmCommand
          danger
          title={`Move ${name} to the trash?`}
          action="Move to the trash"
          command="trash.put"
          input={{ photoId }}
          onDone={trashed}
          onClose={() => setAsking(false)}
        >
          <p>
            It leaves {row.album} with all its versions, and can be restored. Nothing on a phone is touched.
          </p>
          {row.previewed && (
            <Notice tone="warning">
              A phone has only a preview of this photo, so the trash would hold the last copy of the original.
            </Notice>
          )}
        </ConfirmCommand>
      )}
    </>
  );
}
