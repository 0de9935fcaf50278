import { misuse } from '../../../shared/errors.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import { phoneName } from '../../../shared/profile.ts';
import { parseNaming } from '../album-names.ts';
import type { Context } from '../context.ts';
import { foldName } from '../paths.ts';
import type { Phone } from '../phone.ts';

/** What a person says about a phone itself. None of it needs the library. */
export interface PhoneChoices {
  /** With the name that a person has given it, if any. */
  info<Info extends Pick<PhoneInfo, 'id' | 'name'>>(info: Info): Info;
  /** Gives the phone itself that name, for the engine's messages and records. */
  named(phone: Phone): Phone;
  rename(phone: PhoneInfo, name: string): void;
  /** The album that its new links go under: empty if it shares albums, and null if nobody has said. */
  albumsUnder(phoneId: string): string | null;
  /** Whether it has no link, another has, and nobody has said if they share albums. Folders count apart from phones. */
  isSecond(phone: PhoneInfo): boolean;
  /** Holds for the links that are made from now on. */
  chooseAlbums(phone: PhoneInfo, own: boolean): void;
  /** The bytes that each sync offers to keep free on each volume. Null if there is no such rule. */
  keepFree(phoneId: string): number | null;
  setKeepFree(phone: PhoneInfo, bytes: number | null): void;
  offerAnswered(phoneId: string): boolean;
  declineOffer(phoneId: string): void;
}

export function phoneChoicesOf({ index, sources }: Pick<Context, 'index' | 'sources'>): PhoneChoices {
  const { albums, choices } = index;
  const othersThan = (phoneId: string): PhoneInfo[] => albums.phones().filter(({ id }) => id !== phoneId);
  const info: PhoneChoices['info'] = (given) => ({
    ...given,
    name: choices.of(given.id).givenName ?? given.name,
  });

  function save({ id, name, kind }: PhoneInfo, changes: Parameters<typeof choices.set>[1]): void {
    index.transaction(() => {
      if (!albums.phones().some((known) => known.id === id))
        albums.putPhone({ id, name, kind, lastSeenAt: sources.now() });
      choices.set(id, changes);
    });
  }

  return {
    info,
    named: (phone) => Object.assign(phone, { info: info(phone.info) }),
    rename(phone, typed) {
      const { data: givenName, error } = phoneName.safeParse(typed);
      if (error) throw misuse(`${error.issues[0]?.message}.`, 'Choose another.');
      if (othersThan(phone.id).some(({ name }) => foldName(name) === foldName(givenName)))
        throw misuse(`Another phone is called ${givenName}.`, 'Choose another name.');
      save(phone, { givenName });
    },
    albumsUnder: (phoneId) => choices.of(phoneId).albumsUnder,
    isSecond: ({ id, kind }) =>
      choices.of(id).albumsUnder === null &&
      albums.of(id).length === 0 &&
      othersThan(id).some(
        (other) => (other.kind === 'folder') === (kind === 'folder') && albums.of(other.id).length > 0,
      ),
    chooseAlbums(phone, own) {
      if (!own) return save(phone, { albumsUnder: '' });
      const albumsUnder = parseNaming('{phone}', info(phone).name).libraryAlbum;
      const isTaken = ({ id }: PhoneInfo): boolean =>
        foldName(choices.of(id).albumsUnder ?? '') === foldName(albumsUnder);
      if (othersThan(phone.id).some(isTaken)) {
        const cause = `Another phone has its albums under ${albumsUnder}.`;
        throw misuse(cause, 'Rename this phone first.');
      }
      save(phone, { albumsUnder });
    },
    keepFree: (phoneId) => choices.of(phoneId).keepFree,
    setKeepFree: (phone, keepFree) => save(phone, { keepFree }),
    offerAnswered: (phoneId) => choices.of(phoneId).offerAnswered,
    declineOffer: (phoneId) => choices.set(phoneId, { offerAnswered: true }),
  };
}
