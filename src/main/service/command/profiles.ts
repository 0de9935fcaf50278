import { misuse } from '../../../shared/errors.ts';
import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { phoneCalled } from '../profiles.ts';
import type { Command } from './command.ts';

export function profileHandlers(command: Command): Handlers<typeof commandCalls.profiles> {
  const { session, profiles } = command.service;
  return {
    'profile.rename': async ({ which, name }) => {
      const { albums, choices } = session.home;
      const phone = which === undefined ? (await command.phone()).info : phoneCalled(albums.phones(), which);
      profiles.rename(phone, name);
      return choices.info({ id: phone.id, name });
    },
    'profile.keepFree': async ({ bytes }) => {
      const { info } = await command.phone();
      if (bytes !== undefined) profiles.keepFree(info, bytes);
      return session.home.choices.keepFree(info.id);
    },
    'profile.isSecond': async () => session.home.choices.isSecond((await command.phone()).info),
    'profile.chooseAlbums': async (own) => profiles.chooseAlbums((await command.idlePhone()).info, own),
    'profile.unansweredOffer': async () =>
      profiles.unansweredOffer(await command.engine(), (await command.phone()).info),
    'profile.offer': async () => {
      const { info } = await command.phone();
      const { library, phones } = await command.engine();
      if (library.notes) return phones.offer(info);
      throw misuse(
        `${library.location} cannot keep links: Immich has no place for them, nor has an older Albumen server.`,
        'Link the albums again. Nothing is sent twice.',
      );
    },
    'profile.answerOffer': async (key) => profiles.answerOffer((await command.phone()).info, key),
    'profile.handover': async (old) => {
      const phone = await command.idlePhone();
      const { phones } = await command.engine();
      const known = await phones.known();
      // A phone is often replaced by one of the same model, and so of the same name.
      const others = known.filter(({ id }) => id !== phone.info.id);
      return phones.handover(phone, old === phone.info.id ? old : phoneCalled(others, old).id);
    },
    'profile.replace': async ({ oldId, key }) => profiles.replace(await command.idlePhone(), oldId, key),
  };
}
