import type { ReactNode } from 'react';
import type { Chosen, ReplacementAnswer } from '../../../shared/ipc/decisions.ts';
import type { UnapprovedState } from '../../../shared/photo.ts';
import { useCommand } from '../../lib/calls.ts';
import { formatCount } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { AnswerButton } from '../parts/queue.tsx';
import { toastProblems } from '../parts/words.ts';
import { ONLY_ON_PHONE } from './words.ts';

interface Words {
  label: string;
  effect: string;
  done(count: number): string;
}

const ANSWERS: Record<ReplacementAnswer, Words> = {
  decline: {
    label: 'Keep the old one',
    effect: 'Your library keeps the edit too. You can change your mind under Declined.',
    done: (count) => `Declined ${formatCount(count, 'edit')}`,
  },
  reopen: {
    label: 'Ask me again',
    effect: 'The edit waits for an answer, as it did before it was declined.',
    done: (count) => `Moved ${formatCount(count, 'edit')} back to Waiting`,
  },
  keepBoth: {
    label: 'Keep both',
    effect: 'The edit is a photo of its own, beside the old one.',
    done: (count) => `Saved ${formatCount(count, 'edit')} separately`,
  },
  accept: {
    label: 'Replace',
    effect: 'The old version can be brought back.',
    done: (count) => `Replaced ${formatCount(count, 'photo')}`,
  },
};

export interface Answering {
  /** Of the edits being answered. */
  state: UnapprovedState;
  /** What an answer does in this library. */
  effectOf(answer: ReplacementAnswer): string;
  /** The answer being carried out. */
  pending: ReplacementAnswer | undefined;
  answer(chosen: Chosen, answer: ReplacementAnswer): void;
}

export function useAnswering(state: UnapprovedState, storesEdits: boolean): Answering {
  const command = useCommand('replacements.answer');
  const effectOf = (given: ReplacementAnswer): string =>
    given === 'decline' && !storesEdits ? ONLY_ON_PHONE : ANSWERS[given].effect;
  const answer = async (chosen: Chosen, given: ReplacementAnswer): Promise<void> => {
    // The command has already shown any failure as a toast.
    const report = await command.mutateAsync({ state, chosen, answer: given }).catch(() => null);
    if (!report) return;
    const settled = report.done - report.conflicts;
    if (settled > 0) toast(ANSWERS[given].done(settled), effectOf(given));
    if (report.conflicts > 0) {
      toast(
        `Saved ${formatCount(report.conflicts, 'edit')} as a conflict`,
        'Your library has changed to another version since. Choose between the versions under Conflicts.',
      );
    }
    toastProblems(report, 'answered');
  };
  return { state, effectOf, pending: command.isPending ? command.variables.answer : undefined, answer };
}

interface AnswersProps {
  answering: Answering;
  /** Null while no edit is selected. */
  chosen: Chosen | null;
  conflicts?: boolean;
}

export function Answers({ answering, chosen, conflicts }: AnswersProps): ReactNode {
  const { state, effectOf, pending, answer } = answering;
  const offered: ReplacementAnswer[] = [state === 'waiting' ? 'decline' : 'reopen', 'keepBoth', 'accept'];
  return offered.map((each) => {
    const asConflict = each === 'accept' && conflicts;
    return (
      <AnswerButton
        key={each}
        variant={each === 'accept' ? 'primary' : 'secondary'}
        title={asConflict ? undefined : effectOf(each)}
        busy={pending === each}
        disabled={chosen === null || (pending ?? each) !== each}
        onClick={() => chosen && answer(chosen, each)}
      >
        {asConflict ? 'Save as a conflict' : ANSWERS[each].label}
      </AnswerButton>
    );
  });
}
