import { misuse } from '../../shared/errors.ts';
import type { PhoneInfo, PhoneRecord } from '../../shared/phone.ts';
import type { Handover, LinksOffer } from '../../shared/profile.ts';
import type { Engine } from '../sync/engine.ts';
import { foldName } from '../sync/paths.ts';
import type { Phone } from '../sync/phone.ts';
import { Part } from './part.ts';
import type { Phones } from './phones.ts';

/** A phone's name and links, and how they come to a new phone or a new computer. */
export class Profiles extends Part<{ phones: Phones }> {
  /** Never starts a library, and has no offer while the library is away. */
  async offerIfAny(phone: PhoneInfo): Promise<LinksOffer | null> {
    const { session } = this.parts;
    const engine = (await session.home.hasLibrary()) ? await session.engine().catch(() => {}) : undefined;
    return engine ? this.unansweredOffer(engine, phone) : null;
  }

  async unansweredOffer(engine: Engine, phone: PhoneInfo): Promise<LinksOffer | null> {
    if (this.parts.session.home.choices.offerAnswered(phone.id)) return null;
    return engine.phones.offer(phone).catch(() => null);
  }

  /** Takes the offer that has this key, or with none stops making it. */
  async answerOffer(phone: PhoneInfo, key: string | null): Promise<void> {
    const { session, activeRuns } = this.parts;
    activeRuns.assertIdle(phone.id);
    if (key === null) session.home.choices.declineOffer(phone.id);
    else await (await session.engine()).phones.takeOffer(phone, key);
    this.#changed(phone.id);
  }

  rename(phone: PhoneInfo, name: string): void {
    this.parts.session.home.choices.rename(phone, name);
    this.#changed(phone.id);
  }

  keepFree(phone: PhoneInfo, bytes: number | null): void {
    this.parts.session.home.choices.setKeepFree(phone, bytes);
    this.#changed(phone.id);
  }

  chooseAlbums(phone: PhoneInfo, own: boolean, name = phone.name): void {
    if (name !== phone.name) this.rename(phone, name);
    this.parts.session.home.choices.chooseAlbums(phone, own);
    this.#changed(phone.id);
  }

  async replace(phone: Phone, oldId: string, key: string): Promise<Handover> {
    const { session, activeRuns, phones } = this.parts;
    for (const id of [phone.info.id, oldId]) activeRuns.assertIdle(id);
    try {
      const handover = await session.modifyLibrary((engine) => engine.phones.replace(phone, oldId, key));
      await phones.remove(oldId);
      return handover;
    } finally {
      this.#changed(phone.info.id);
    }
  }

  #changed(phoneId: string): void {
    const { session, events, activeRuns } = this.parts;
    session.home.profilesChanged();
    if (!activeRuns.has(phoneId)) events.emit('phoneChanged', phoneId);
    events.changed();
  }
}

/** The phone with this id, or else the only one with this name. */
export function phoneCalled<Known extends Pick<PhoneRecord, 'id' | 'name'>>(
  phones: Known[],
  word: string,
): Known {
  const named = phones.filter(({ name }) => foldName(name) === foldName(word));
  const found = phones.find(({ id }) => id === word) ?? (named.length === 1 ? named[0] : undefined);
  if (found) return found;
  const cause =
    named.length > 1 ? `Several phones are called ${word}.` : `No phone has the id or name ${word}.`;
  throw misuse(cause, 'Take its id from "albumen phones known".');
}
