import type { ReactNode } from 'react';
import type { Chosen, ReplacementAnswer } from '../../../shared/ipc/decisions.ts';
import { useCommand } from '../../lib/calls.ts';
import { formatCount } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { AnswerButton } from '../parts/queue.tsx';
import { toastProblems } from '../parts/words.ts';

interface Words {
  label: string;
  effect: string;
  done(count: number): string;
}

const ANSWERS: Record<ReplacementAnswer, Words> = {
  decline: {
    label: 'Keep the old one',
    effect: 'The edit stays on the phone and is not backed up. You won’t be asked about it again.',
    done: (count) => `Left ${formatCount(count, 'photo')} unchanged in your library`,
  },
  keepBoth: {
    label: 'Keep both',
    effect: 'The edit is a photo of its own, beside the old one.',
    done: (count) => `Saved ${formatCount(count, 'edit')} separately`,
  },
  accept: {
    label: 'Replace',
    effect: 'The old version is set aside once the edit’s checksum is confirmed, and can be brought back.',
    done: (count) => `Replaced ${formatCount(count, 'photo')}`,
  },
};

export interface Answering {
  /** The answer being carried out. */
  pending: ReplacementAnswer | undefined;
  answer(chosen: Chosen, answer: ReplacementAnswer): void;
}

export function useAnswering(): Answering {
  const command = useCommand('replacements.answer');
  const answer = async (chosen: Chosen, given: ReplacementAnswer): Promise<void> => {
    // The command has already told of a failure.
    const report = await command.mutateAsync({ chosen, answer: given }).catch(() => null);
    if (!report) return;
    const settled = report.done - report.conflicts;
    if (settled > 0) toast(ANSWERS[given].done(settled), ANSWERS[given].effect);
    if (report.conflicts > 0) {
      toast(
        `Saved ${formatCount(report.conflicts, 'edit')} as a conflict`,
        'The photo was changed elsewhere too. Choose between the versions under Conflicts.',
      );
    }
    toastProblems(report, 'backed up');
  };
  return { pending: command.isPending ? command.variables.answer : undefined, answer };
}

interface AnswersProps {
  answering: Answering;
  /** Null while there is nothing to answer for. */
  chosen: Chosen | null;
  conflicts?: boolean;
}

export function Answers({ answering: { pending, answer }, chosen, conflicts }: AnswersProps): ReactNode {
  return Object.entries(ANSWERS).map(([key, words]) => {
    const each = key as ReplacementAnswer;
    const asConflict = each === 'accept' && conflicts;
    return (
      <AnswerButton
        key={each}
        variant={each === 'accept' ? 'primary' : 'secondary'}
        title={asConflict ? undefined : words.effect}
        busy={pending === each}
        disabled={chosen === null || (pending ?? each) !== each}
        onClick={() => chosen && answer(chosen, each)}
      >
        {asConflict ? 'Save as a conflict' : words.label}
      </AnswerButton>
    );
  });
}
