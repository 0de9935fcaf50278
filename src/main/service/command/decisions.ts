import pMap from 'p-map';
import type { Overrides, QuarantineItem, RepairPair, TrashForecast } from '../../../shared/decisions.ts';
import { misuse } from '../../../shared/errors.ts';
import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Engine } from '../../sync/engine.ts';
import { leftBehindBy } from '../decisions/left-behind.ts';
import { resolvable, resolveEach } from '../decisions/quarantine.ts';
import { type Command, earlier } from './command.ts';
import { withReach } from './status.ts';

function choiceOf({ choices, file }: QuarantineItem, word: string): QuarantineItem['choices'][number] {
  const chosen = choices.find(({ choice }) => choice === word);
  if (chosen) return chosen;
  const advice = `Use one of: ${choices.map(({ choice }) => choice).join(', ')}.`;
  throw misuse(`"${word}" is not a choice for ${file.path}.`, advice);
}

export function decisionHandlers(command: Command): Handlers<typeof commandCalls.decisions> {
  const engine = (): Promise<Engine> => command.engine();
  let shown: [TrashForecast, Overrides] | undefined;
  let pairs: RepairPair[] | undefined;

  async function withIds(ids: string[]): Promise<QuarantineItem[]> {
    const items = new Map((await resolvable(await engine())).map((item) => [item.id, item]));
    return [...new Set(ids)].map((id) => {
      const item = items.get(id);
      if (item) return item;
      throw misuse(`Nothing in quarantine has the id ${id}.`, 'See "albumen quarantine list".');
    });
  }

  async function resolve(item: QuarantineItem, word: string): Promise<string> {
    const { choice, needsPhone } = choiceOf(item, word);
    const { quarantine } = await engine();
    return quarantine.resolve(item.id, choice, needsPhone ? await command.idlePhone() : undefined);
  }

  return {
    'versions.revertById': async (versionId) => (await engine()).revert(versionId),
    'edits.all': async () =>
      pMap(
        await (await engine()).edits(),
        async (edit) => ({ ...edit, leftBehind: await leftBehindBy(await engine(), edit.photo.versionId) }),
        { concurrency: 8 },
      ),
    'edits.answer': async ({ versionId, answer }) => (await engine()).answerEdit(versionId, answer),
    'conflicts.all': async () => (await engine()).conflicts(),
    'conflicts.settleById': async ({ photoId, keep }) => (await engine()).settleConflict(photoId, keep),

    'quarantine.all': async (which) => (await engine()).quarantine.list(which),
    'quarantine.resolveById': async ({ id, choice }) => {
      const [item] = await withIds([id]);
      return resolve(item as QuarantineItem, choice);
    },
    'quarantine.resolveMany': async ({ ids, kind, choice }) => {
      const held = await (await engine()).quarantine.list('held');
      const items = kind === undefined ? await withIds(ids) : held.filter((item) => item.kind === kind);
      for (const item of items) choiceOf(item, choice);
      return resolveEach(items, (item) => resolve(item, choice), command.signal);
    },

    'trash.all': async () => {
      const { trash } = await engine();
      const items = await trash.list();
      const { displaced, unchecked } = await trash.overdue();
      return { items, spared: [...displaced, ...unchecked] };
    },
    'trash.allLastCopies': async () => (await engine()).trash.lastCopies(),
    'trash.restoreById': async ({ id, as }) => (await engine()).trash.restore(id, as),
    'trash.forecastAll': async (overrides) => {
      const { trash } = await engine();
      shown = [await trash.forecast(await trash.list()), overrides];
      const [{ going, displaced, unchecked, lastCopies }] = shown;
      const overridden =
        (overrides.includeLastCopies ? lastCopies.length : 0) +
        (overrides.includeDisplaced ? displaced.length : 0) +
        (overrides.includeUnchecked ? unchecked.length : 0);
      const lastOriginals = await withReach(command, (reach) =>
        command.service.status.lastOriginals(going, reach),
      );
      return {
        going: going.length + overridden,
        spared: [...displaced, ...unchecked],
        lastOriginals,
        lastCopies,
      };
    },
    'trash.emptyAll': async () => (await engine()).trash.empty(...earlier(shown)),
    'trash.retention': async (days) => {
      const { library } = await engine();
      if (days !== undefined) await library.setRetention(days);
      return library.retention();
    },

    'repair.findAll': async () => {
      const unchecked: Copy[] = [];
      pairs = await (await engine()).repair.find((live) => unchecked.push(live));
      return { pairs, unchecked };
    },
    'repair.applyAll': async () => (await engine()).repair.apply(earlier(pairs)),
  };
}
