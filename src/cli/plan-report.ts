import type { KindAnswers, Selection } from '../shared/ipc/commands.ts';
import {
  type ActionKind,
  type Left,
  OFFLOAD_NOTICE,
  type PlannedAction,
  type Warning,
} from '../shared/plan.ts';
import { ACTIONS } from '../shared/plan-words.ts';
import { bytes, count, reasonLines, section } from './format.ts';
import type { Answer } from './session.ts';
import { tell } from './terminal.ts';

export function planAnswer(
  { actions, left, warnings }: Selection,
  { includeWatched }: KindAnswers = {},
): Answer {
  const needsFlag = ({ kind, needsApproval }: PlannedAction): boolean =>
    needsApproval && !(includeWatched && kind === 'offload');
  if (actions.some(({ kind }) => kind === 'offload')) tellOffloadNotice();
  return {
    json: { actions, warnings, left },
    text: () => [
      ...[...Map.groupBy(actions, ({ kind }) => kind)].flatMap(([kind, ofKind]) =>
        [...Map.groupBy(ofKind, needsFlag)].flatMap(([isHeld, group]) =>
          section(titleOf(kind, group, isHeld), reasonLines(group)),
        ),
      ),
      ...leftLines(left),
      ...(actions.length === 0 ? [nothingToDo(warnings)] : []),
    ],
  };
}

export function tellOffloadNotice(): void {
  tell(section('About freeing space:', OFFLOAD_NOTICE));
}

export function approvalFlag(kind: ActionKind): string {
  return kind === 'offload' ? '--include-watched' : `--approve ${kind}`;
}

/** Says no more than that there is no action, where something is still not backed up or not restored. */
export function nothingToDo(warnings: readonly Warning[]): string {
  if (warnings.some(({ kind }) => kind === 'not-restored')) return 'Nothing can be restored.';
  return warnings.some(({ kind }) => kind === 'not-covered')
    ? 'The linked albums need nothing, but not everything is backed up.'
    : 'Nothing to do.';
}

/** Waiting files are named. The others can be thousands, so those that share a reason are counted. */
export function leftLines(left: readonly Left[]): string[] {
  const ofKind = (kind: Left['kind']): Left[] => left.filter((file) => file.kind === kind && !file.failed);
  const byReason = (files: Left[]): string[] =>
    [...Map.groupBy(files, ({ reason }) => reason)].flatMap(([reason, group]) =>
      reasonLines(group.length > 5 ? [{ path: count(group.length, 'file'), reason }] : group),
    );
  return [
    ...section('Failed to restore:', reasonLines(left.filter(({ failed }) => failed))),
    ...section('Left waiting:', reasonLines(ofKind('waiting'))),
    ...section('Kept as originals:', byReason(ofKind('kept'))),
    ...section('Ignored:', byReason(ofKind('ignored'))),
  ];
}

export function tellWarnings(warnings: readonly Warning[]): void {
  tell(
    warnings.map(
      (warning) =>
        `${warning.because.code === 'test-first' ? 'Note' : 'Warning'}: ${warning.message}${wayForward(warning)}`,
    ),
  );
}

function wayForward({ kind, album, because }: Warning): string {
  if (because.code === 'originals-damaged') return ' See: albumen verify --mend';
  const commands: Partial<Record<Warning['kind'], string>> = {
    'mass-disappearance': `If they are really gone: albumen apply --confirm-missing "${album}"`,
    'last-copy': 'See: albumen trash list',
    'not-covered': 'See: albumen exclusions pending',
    quarantine: 'See: albumen quarantine list',
    damaged: 'See: albumen verify',
    conflict: 'See: albumen conflicts list',
    'too-few-copies': 'See: albumen copies list, albumen settings copiesBeforeFreeing',
    'library-full': 'See: albumen settings albumsFolder',
  };
  return commands[kind] ? ` ${commands[kind]}` : '';
}

function titleOf(kind: ActionKind, group: PlannedAction[], isHeld: boolean): string {
  const size = group.reduce((sum, action) => sum + action.size, 0);
  const frees = group.reduce((sum, action) => sum + (action.frees ?? 0), 0);
  const facts = [count(group.length, 'file'), bytes(size)];
  if (frees > 0) facts.push(`frees about ${bytes(frees)}`);
  const takes = group.reduce((sum, action) => sum + (action.takes ?? 0), 0);
  if (takes > 0) facts.push(`takes up to ${bytes(takes)} in the library for separate copies in Albums`);
  const copiesTo = group[0]?.copiesTo;
  if (copiesTo) facts.push(`each first copied to ${copiesTo.join(' and ')} and read back`);
  if (isHeld) facts.push(`needs ${approvalFlag(kind)}`);
  return `${ACTIONS[kind].label}: ${facts.join(', ')}`;
}
