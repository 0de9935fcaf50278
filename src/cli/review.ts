import { InvalidArgumentError } from 'commander';
import type { Answers } from '../main/service/reviews/answers.ts';
import { AlbumenError } from '../shared/errors.ts';

const APPROVABLE = ['replace', 'trash'];

export function approvableKinds(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(',').map((kind) => kind.trim());
  if (!kinds.every((kind) => APPROVABLE.includes(kind))) {
    throw new InvalidArgumentError(`The kinds that wait for an answer are ${APPROVABLE.join(' and ')}.`);
  }
  return [...earlier, ...kinds];
}

export function refuseContradictions({ approve = [], decline = [], keepBoth }: Answers): void {
  const answered = [...new Set(approve), ...new Set(decline), ...(keepBoth ? ['replace'] : [])];
  const twice = answered.find((kind, index) => answered.indexOf(kind) !== index);
  if (twice) {
    throw new AlbumenError(
      'misuse',
      `"${twice}" was given two different answers.`,
      'Use only one of --approve, --decline and --keep-both for it.',
    );
  }
}
