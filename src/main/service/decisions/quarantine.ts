import type { QuarantineChoice, QuarantineItem } from '../../../shared/decisions.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { QuarantineRow, Which } from '../../../shared/ipc/decisions.ts';
import { folderOf } from '../../sync/paths.ts';
import type { App } from '../service.ts';
import { Shown } from './keyed-list.ts';
import { fileSide, versionSide } from './sides.ts';

function shown(items: QuarantineItem[]): Shown<QuarantineItem> {
  return new Shown(items, ({ id, sha256, choices }) => [id, sha256, choices]);
}

/** Whether it is waiting or was left out. */
export async function heldFile(app: App, key: string): Promise<QuarantineItem> {
  const { quarantine } = await app.engine();
  return shown([...(await quarantine.list('held')), ...(await quarantine.list('left-out'))]).one(key);
}

export async function listHeld(app: App, which: Which, paging: Paging): Promise<Page<QuarantineRow>> {
  const engine = await app.engine();
  return shown(await engine.quarantine.list(which)).page(paging, (item) => {
    const { kind, phoneId, evidence, choices, versionId } = item;
    const held = fileSide(app, item);
    const copy = versionId === null ? undefined : engine.copy(versionId);
    const related = copy && copy.version.state !== 'purged' ? versionSide(copy) : null;
    const album = folderOf(item.file.path);
    return { album, name: held.name, kind, phoneId, evidence, choices, held, related };
  });
}

export async function resolveHeld(app: App, key: string, choice: QuarantineChoice): Promise<string> {
  const { id, phoneId, choices } = await heldFile(app, key);
  if (!choices.some((offered) => offered.choice === choice && offered.needsPhone)) {
    return (await app.engine()).quarantine.resolve(id, choice);
  }
  app.runs.assertIdle(phoneId);
  try {
    return await app.runs.whenIdle(phoneId, (engine, phone) => engine.quarantine.resolve(id, choice, phone));
  } finally {
    app.phones.forgetAlbums(phoneId);
  }
}
