import type { ReactNode } from 'react';
import type { Problem, Task, TaskResult } from '../../shared/ipc/library.ts';
import { TASK_LABELS } from '../../shared/run-words.ts';
import { Button } from '../components/button.tsx';
import { CommandButton } from '../components/command-button.tsx';
import { ProgressBar } from '../components/controls.tsx';
import { Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatDate, formatSize } from '../lib/format.ts';
import { Setting } from './setting.tsx';

const WORDS = {
  verify: {
    done: 'checked',
    failed: 'damaged',
    advice: 'Repair mends whatever is whole somewhere else.',
  },
  export: { done: 'exported', failed: 'not exported', advice: '' },
};

/** The latest of its kind, followed live. */
export function useTask(kind: Task['kind']): Task | null | undefined {
  return useAnswer('task.latest', kind, {
    refetchInterval: ({ state }) => state.data?.result === null && 300,
  }).data;
}

interface TaskSettingProps {
  kind: keyof typeof WORDS;
  label: string;
  text: ReactNode;
  /** The words on the button that starts it. */
  button: string;
}

export function TaskSetting({ kind, label, text, button }: TaskSettingProps): ReactNode {
  const task = useTask(kind);
  const start = useCommand('task.start');
  const running = task?.result === null;
  return (
    <div>
      <Setting label={label} text={text}>
        {running && kind !== 'export' ? (
          <CommandButton command="task.stop">Stop</CommandButton>
        ) : (
          <Button busy={running} onClick={() => start.mutate(kind)}>
            {button}
          </Button>
        )}
      </Setting>
      {task && (
        <div className="task" aria-live="polite">
          {task.result ? (
            <Result kind={kind} task={task} result={task.result} />
          ) : (
            <ProgressBar {...task} label={TASK_LABELS[kind]} />
          )}
        </div>
      )}
    </div>
  );
}

function Result({
  kind,
  task,
  result,
}: Pick<TaskSettingProps, 'kind'> & { task: Task; result: TaskResult }): ReactNode {
  const { count, size, failed, problems, advice } = result;
  const words = WORDS[kind];
  return (
    <Notice tone={failed > 0 ? 'danger' : 'good'}>
      {formatCount(count, 'file')} ({formatSize(size)}) {words.done}
      {task.dir && ` to ${task.dir}`}
      {task.endedAt && ` on ${formatDate(task.endedAt)}`}.{' '}
      {failed > 0
        ? `${formatCount(failed, 'file is', 'files are')} ${words.failed}. ${advice ?? words.advice}`
        : 'No problems found.'}
      {failed > 0 && <Problems problems={problems} />}
    </Notice>
  );
}

/** Files that failed for one reason are listed under it. */
export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="task-problems small selectable" tabIndex={0}>
      {[...Map.groupBy(problems, ({ reason }) => reason)].map(([reason, files]) => (
        <p key={reason}>
          {reason} <strong>{files.map(({ album, name }) => `${album}/${name}`).join(', ')}</strong>
        </p>
      ))}
    </div>
  );
}
