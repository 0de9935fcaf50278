import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { withBridges } from '../../phone/with-bridges.ts';
import { isWithin } from '../../sync/paths.ts';
import { testPhone } from '../doctor.ts';
import { gapRows } from '../gaps.ts';
import { identifyCard } from '../home/cards.ts';
import { homeFolder } from '../home/folder.ts';
import { givenNames } from '../home/links-copy.ts';
import type { Command } from './command.ts';
import { phonesToSync } from './connected-phones.ts';

export function phoneHandlers(command: Command): Handlers<typeof commandCalls.phones> {
  const { session } = command.service;
  return {
    'phones.connected': async () => {
      const { folder } = command.caller;
      const names = givenNames(homeFolder());
      if (folder === undefined) {
        const found = await withBridges((bridges) => bridges.connections());
        const connections = found.connections.map((each) => ({
          ...each,
          name: names.get(each.phoneId ?? each.address) ?? each.name,
        }));
        return { ...found, connections };
      }
      const { openFolderPhone } = await import('../../phone/folder/folder-phone.ts');
      const phone = await openFolderPhone(command.locate(folder), (root) => identifyCard(homeFolder(), root));
      await phone.close();
      return { folder, info: { ...phone.info, name: names.get(phone.info.id) ?? phone.info.name } };
    },
    'phones.chosen': async () => {
      const { info } = await command.phone();
      return { ...info, linkedAlbums: session.home.albums.linked(info.id).length };
    },
    'phones.testChosen': async () => testPhone(command.service, await command.phone(), command.signal),
    'phones.toSync': () => phonesToSync(command),
    'phones.overWifi': ({ address, code }) =>
      withBridges(({ wireless }) =>
        code === undefined ? wireless.connect(address) : wireless.pair(address, code),
      ),
    'albums.all': async () => session.home.albums.list(await command.phone()),
    'albums.linkPath': async ({ path: typed, options }) => {
      const { albums } = session.home;
      const phone = await command.idlePhone();
      const path = await albums.spell(phone, typed);
      const restored = options.mode === 'move' ? albums.restored(phone.info, path, options.subfolders) : 0;
      const link = await albums.link(phone, path, options);
      const links = albums.links(phone.info);
      const within = (await albums.list(phone)).filter((each) => isWithin(each.path, link.path));
      // Someone who links DCIM would otherwise believe that DCIM/Camera is being backed up.
      const unlinked = within.filter((each) => !each.link && !links.exclusions.hasFolder(each.path));
      return {
        link,
        albums: within.flatMap((each) => (each.link?.rule === link.path ? each.link : [])),
        unlinkedSubfolders: unlinked.map((each) => each.path),
        restored,
      };
    },
    'phones.known': async () => (await command.engine()).phones.known(),
    'exclusions.pending': async () => {
      const phone = await command.phone();
      return gapRows(
        await (await command.engine()).coverage(phone),
        session.home.albums.linked(phone.info.id),
      );
    },
    'exclusions.globs': async () => session.home.albums.linked((await command.phone()).info.id),
    'exclusions.all': async () => session.home.albums.exclusions((await command.phone()).info.id),
    'exclusions.addPaths': async ({ paths, subfolders }) =>
      session.home.albums.exclude(await command.idlePhone(), paths, subfolders),
    'albums.confirmMissing': async (album) => {
      const phone = await command.idlePhone();
      await (await command.engine()).confirmMissing(phone, album);
    },
  };
}
