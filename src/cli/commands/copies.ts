import type { CopySecret, CopyState, UnusedCopy, UpdatedCopy } from '../../shared/copies.ts';
import { copyKindOf } from '../../shared/copy-kind.ts';
import { holdingOf, sameDiskOf, shortfallOf, standingOf, whyUnused } from '../../shared/copy-words.ts';
import type { CommandCall } from '../../shared/ipc/commands.ts';
import type { CopyView, Places } from '../../shared/ipc/copies.ts';
import { notEmpty } from '../arguments.ts';
import { FAILED } from '../exit.ts';
import { bytes, count, indent, problemLines, section, when } from '../format.ts';
import { type Answer, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showProgress, tell } from '../terminal.ts';

const WHICH = 'its id or its place, from "albumen copies list"';

export function addCopies(program: Subcommand): void {
  const copies = program.command('copies').description('second copies of the library');

  copies
    .command('add')
    .description('keep a second copy there, and make it now')
    .argument(
      '<place>',
      'a folder, a server’s URL (with ALBUMEN_COPY_TOKEN) or s3://bucket (with ALBUMEN_S3_*)',
      notEmpty,
    )
    .option('--no-archives', 'leave out the photos that are only in an archive')
    .onService('write', async (call, location: string, { archives }: { archives: boolean }) => {
      const { id, sameDiskAs } = await call('copies.addAt', {
        location,
        secret: secretFor(location),
        archives,
      });
      const [updated] = await update(call, id, true);
      const { copiesBeforeFreeing } = await call('settings.all');
      if (sameDiskAs === null && copiesBeforeFreeing === 1)
        tell([
          'To free space only once this copy has each original too: albumen settings copiesBeforeFreeing 2',
        ]);
      return { json: updated, text: () => (updated ? updateLines(updated) : []) };
    });

  copies.command('list').description('list them, with what each lacks').onService('read', list);

  copies
    .command('update')
    .description('copy what they lack')
    .argument('[copy]', `only this one: ${WHICH}`, notEmpty)
    .option('--verify', 'also reread what they hold, and copy again what is damaged')
    .onService('write', async (call, which: string | undefined, { verify = false }: { verify?: boolean }) => {
      const updated = await update(call, which, verify);
      return { json: updated, text: () => updated.flatMap(updateLines) };
    });

  copies
    .command('remove')
    .description('stop keeping one, and leave its files where they are')
    .argument('<copy>', WHICH, notEmpty)
    .onService('write', async (call, which: string) => {
      const removed = await call('copies.removeNamed', which);
      tellShortfall(removed);
      return said(
        { location: removed.location },
        `${removed.location} is no longer kept as a second copy. Its files are still there.`,
      );
    });
}

/** For after a change of library. */
export async function warnOfUnusedCopies(call: CommandCall): Promise<void> {
  const unused = await call('copies.unused');
  tell(unused.map((copy) => `Warning: the second copy at ${copy.location} is off. ${whyUnused(copy)}`));
}

function secretFor(location: string): CopySecret | undefined {
  const { env } = process;
  const kind = copyKindOf(location);
  if (kind === 'server' && env.ALBUMEN_COPY_TOKEN) return { token: env.ALBUMEN_COPY_TOKEN };
  if (kind !== 'bucket') return undefined;
  return {
    endpoint: env.ALBUMEN_S3_ENDPOINT ?? '',
    region: env.ALBUMEN_S3_REGION ?? '',
    accessKey: env.ALBUMEN_S3_ACCESS_KEY ?? '',
    secretKey: env.ALBUMEN_S3_SECRET_KEY ?? '',
  };
}

async function list(call: CommandCall): Promise<Answer> {
  const view = await call('copies.list');
  const { copies, unused } = view;
  tellShortfall(view);
  const none = 'There is no second copy. Add one with: albumen copies add DIR';
  return {
    json: [
      ...copies.map((copy) => ({ ...stateOf(copy), inUse: true })),
      ...unused.map((copy) => ({ ...copy, inUse: false, counts: false })),
    ],
    text: () => [
      ...(copies.length === 0 ? [none] : copies.flatMap(copyLines)),
      ...unused.flatMap(unusedLines),
    ],
  };
}

/** Each update, with how its copy stands afterwards. */
async function update(
  call: CommandCall,
  which: string | undefined,
  thorough: boolean,
): Promise<(UpdatedCopy & CopyState)[]> {
  const updates = await call('copies.updateNow', { which, thorough }, showProgress('Copying'));
  const { copies } = await call('copies.list');
  const updated = updates.flatMap((each) => {
    const copy = copies.find(({ id }) => id === each.id);
    return copy ? { ...stateOf(copy), ...each } : [];
  });
  if (updates.some(({ problem, failed }) => problem || failed.length > 0)) {
    process.exitCode = FAILED;
    tell(['Not everything was copied. Mend the cause, then run "albumen copies update".']);
  }
  return updated;
}

function stateOf({ updating: _updating, failure, ...state }: CopyView): CopyState {
  return { ...state, problem: state.problem ?? failure };
}

function copyLines(copy: CopyState): string[] {
  const { id, location, problem, verifiedAt } = copy;
  const facts = [
    problem,
    holdingOf(copy),
    sameDiskOf(copy),
    copy.archives ? null : 'It leaves out the photos that are only in an archive.',
    verifiedAt === null ? null : `Last read in full: ${when(verifiedAt)}`,
    id === location ? null : `Id: ${id}`,
  ];
  return section(
    `${location}: ${standingOf(copy).toLowerCase()}`,
    facts.filter((fact) => fact !== null),
  );
}

function unusedLines(copy: UnusedCopy): string[] {
  return section(`${copy.location}: off`, [whyUnused(copy)]);
}

function updateLines(updated: UpdatedCopy & CopyState): string[] {
  const { copied, size, failed, problem } = updated;
  return [
    ...copyLines(updated),
    ...indent(problem ? [] : [`Copied ${count(copied, 'file')}, ${bytes(size)}.`]),
    ...indent(problemLines('Not copied:', failed)),
  ];
}

export function tellShortfall(places: Places): void {
  const shortfall = shortfallOf(places);
  const wayOn = `Add a copy on another disk, or run: albumen settings copiesBeforeFreeing ${places.places}`;
  if (shortfall) tell([`Warning: ${shortfall} ${wayOn}`]);
}
