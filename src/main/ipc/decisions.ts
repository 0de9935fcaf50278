import type { Handlers } from '../../shared/ipc/contract.ts';
import type { decisionCalls } from '../../shared/ipc/decisions.ts';
import { heldFile, listHeld, resolveHeld } from '../service/decisions/quarantine.ts';
import { Repairs } from '../service/decisions/repairs.ts';
import {
  answerReplacements,
  listReplacements,
  measureReplacement,
  viewReplacements,
} from '../service/decisions/replacements.ts';
import { measure } from '../service/decisions/sides.ts';
import * as trash from '../service/decisions/trash.ts';
import { conflictRow, listVersions, openConflicts } from '../service/decisions/versions.ts';
import type { App } from '../service/service.ts';
import type { Engine } from '../sync/engine.ts';

export function decisionHandlers(app: App): Handlers<typeof decisionCalls> {
  const searches = new WeakMap<Engine, Repairs>();

  async function repairs(): Promise<Repairs> {
    const engine = await app.engine();
    const search = searches.get(engine) ?? new Repairs(engine, () => app.changed('repair'));
    searches.set(engine, search);
    return search;
  }

  /** The window looks again after a failure too: part may be done, or its list was out of date. */
  async function changing<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
    try {
      return await work(await app.engine());
    } finally {
      app.libraryChanged();
    }
  }

  return {
    'replacements.view': ({ state }) => viewReplacements(app, state),
    'replacements.list': ({ state, ...page }) => listReplacements(app, state, page),
    'replacements.measure': ({ key }) => measureReplacement(app, key),
    'replacements.answer': ({ state, chosen, answer }) =>
      answerReplacements(app, state, chosen, answer).finally(() => app.changed('replacements')),

    'versions.list': async ({ photoId, ...page }) =>
      listVersions(await (await app.engine()).photo(photoId), page),
    'versions.answer': ({ versionId, answer }) =>
      changing(async (engine) => (await engine.answerEdit(versionId, answer)).version.state),
    'versions.revert': ({ versionId }) => changing(async (engine) => void (await engine.revert(versionId))),

    'conflicts.list': async (page) => (await openConflicts(await app.engine())).page(page, conflictRow),
    'conflicts.settle': ({ key, keep }) =>
      changing(async (engine) => engine.settleConflict((await openConflicts(engine)).one(key).id, keep)),

    'quarantine.list': ({ which, ...page }) => listHeld(app, which, page),
    'quarantine.measure': async ({ key }) => measure(app, await heldFile(app, key)),
    'quarantine.resolve': ({ key, choice }) => changing(() => resolveHeld(app, key, choice)),

    'trash.view': async ({ search }) => {
      const engine = await app.engine();
      const list = await trash.searchTrash(engine, search);
      const { purges } = engine.library.capabilities;
      return {
        ...list.view(),
        size: trash.sizeOf(list.items),
        retention: await engine.library.retention(),
        purges,
      };
    },
    'trash.list': async ({ search, ...page }) =>
      (await trash.searchTrash(await app.engine(), search)).page(page, trash.trashRow),
    'trash.put': ({ photoId }) => changing((engine) => engine.trash.put(photoId)),
    'trash.restore': (input) =>
      changing(async (engine) => trash.restoreAll(engine, await trash.pickTrashed(engine, input))),
    'trash.forecast': async (input) => {
      const engine = await app.engine();
      return trash.forecast(engine, await trash.pickTrashed(engine, input));
    },
    'trash.empty': (input) =>
      changing(async (engine) => trash.empty(engine, await trash.pickTrashed(engine, input), input)),
    'trash.overdue': async () => trash.viewForecast(await (await app.engine()).trash.overdue()),
    'trash.lastCopies': async () => trash.viewLastCopies(await trash.lastCopies(await app.engine())),
    'trash.restoreLastCopies': (chosen) =>
      changing(async (engine) => trash.restoreAll(engine, (await trash.lastCopies(engine)).pick(chosen))),

    'repair.view': async () => (await repairs()).view(),
    'repair.list': async (page) => (await repairs()).list(page),
    'repair.find': async () => (await repairs()).find(),
    'repair.apply': (chosen) => changing(async () => (await repairs()).apply(chosen)),
  };
}
