import type { CopySecret } from '../../shared/copies.ts';
import { copyKindOf } from '../../shared/copy-kind.ts';
import { AlbumenError, explain } from '../../shared/errors.ts';
import type { HandlersOf } from '../../shared/ipc/contract.ts';
import type { AddedCopy } from '../../shared/ipc/copies.ts';
import { serverUrl } from '../service/home/location.ts';
import type { Service } from '../service/service.ts';

export function copyHandlers({ log, session, copies, desktop }: Service): HandlersOf<'copies'> {
  async function add(location: string, secret?: CopySecret): Promise<AddedCopy> {
    const added = await copies.add(location, { secret, raise: true });
    // The list shows how it goes, and why it failed.
    copies.update([{ id: added.id, thorough: true }]).catch((error) => log.write('warn', explain(error)));
    return added;
  }

  return {
    'copies.list': () => copies.list(),
    'copies.unused': () => session.home.copies().unused,
    'copies.addFolder': async () => {
      const folder = await desktop().chooseFolder('Choose a folder on another disk');
      return folder ? add(folder) : null;
    },
    'copies.addRemote': ({ location, secret }) =>
      add(copyKindOf(location) === 'bucket' ? location : serverUrl(location), secret),
    'copies.update': async (id) => {
      const problem = (await copies.update([{ id, thorough: false }]))?.[0]?.problem;
      if (problem) throw new AlbumenError('copy-unavailable', 'The second copy was not updated.', problem);
    },
    'copies.includeArchives': ({ id, included }) => copies.includeArchives(id, included),
    'copies.remove': (id) => copies.remove(id),
  };
}
