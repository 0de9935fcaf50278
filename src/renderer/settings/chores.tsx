import type { ReactNode } from 'react';
import type { Chore } from '../../shared/ipc/app.ts';
import { Button } from '../components/button.tsx';
import { ProgressBar } from '../components/controls.tsx';
import { Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { Setting } from './setting.tsx';

const WORDS = {
  verify: {
    label: 'Check for damage',
    text: 'Rereads every original and compares it with its fingerprint.',
    button: 'Verify',
    done: 'checked',
    failed: 'damaged. A phone that still has the original mends it at the next sync',
  },
  export: {
    label: 'Export everything',
    text: 'Writes every photo and video to a folder, as plain files by album.',
    button: 'Export…',
    done: 'exported',
    failed: 'not exported',
  },
};

export function ChoreSetting({ kind }: { kind: Chore['kind'] }): ReactNode {
  const latest = useAnswer('chore.latest', undefined, {
    refetchInterval: ({ state }) => state.data?.result === null && 300,
  }).data;
  const start = useCommand('chore.start');
  const chore = latest?.kind === kind ? latest : undefined;
  const { label, text, button } = WORDS[kind];
  return (
    <div>
      <Setting label={label} text={text}>
        <Button busy={chore?.result === null} onClick={() => start.mutate(kind)}>
          {button}
        </Button>
      </Setting>
      {chore && (
        <div className="chore" aria-live="polite">
          {chore.result ? <Result kind={kind} {...chore.result} /> : <ProgressBar {...chore} label={label} />}
        </div>
      )}
    </div>
  );
}

function Result({
  kind,
  count,
  size,
  failed,
  problems,
}: Pick<Chore, 'kind'> & NonNullable<Chore['result']>): ReactNode {
  const words = WORDS[kind];
  return (
    <Notice tone={failed > 0 ? 'danger' : 'good'}>
      {formatCount(count, 'file')} ({formatSize(size)}) {words.done}.{' '}
      {failed > 0 ? `${formatCount(failed, 'file is', 'files are')} ${words.failed}.` : 'No problems found.'}
      {failed > 0 && (
        <p className="chore-problems small">
          {problems.map(({ album, name, reason }) => `${album}/${name}: ${reason}`).join('\n')}
        </p>
      )}
    </Notice>
  );
}
