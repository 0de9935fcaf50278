import { coalesce } from '../../../common/coalesce.ts';
import { hasCode, tolerating } from '../../../shared/errors.ts';
import type { LastOriginals } from '../../../shared/ipc/decisions.ts';
import type { PhoneView } from '../../../shared/ipc/phones.ts';
import { type Copy, headOf } from '../../../shared/photo.ts';
import type { Figures, Place, Problem, Status, Stored } from '../../../shared/status.ts';
import { statusFrom } from '../../../shared/status-words.ts';
import { notReady } from '../../phone/failures.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Look } from '../../sync/status/look.ts';
import { storedAmong } from '../../sync/status/places.ts';
import type { KnownPhone, Surroundings } from '../../sync/status/surroundings.ts';
import { some } from '../decisions/report.ts';
import type { Access } from '../home/lock.ts';
import { type Core, Part } from '../part.ts';
import type { Phones } from '../phones.ts';
import { Looks } from './looks.ts';
import { SafetyCache } from './safety-cache.ts';

/** For how long Home, which asks every few seconds, goes by size checks that take a request each. */
const SIZE_CHECKS_STAND = 10 * 60_000;

/** The same for an album's badges, which are asked for again at every change. */
const BADGE_CHECKS_STAND = 60_000;

/** A command's own connections and library, in place of the window's. */
export interface Reach {
  connected: Omit<KnownPhone, 'earlier'>[];
  engine(): Promise<Engine>;
}

type Needs = { phones: Phones };

/** Asks the engine where originals are, for both fronts. */
export class SafetyStatus extends Part<Needs> {
  readonly #access: Access;
  readonly #cache: SafetyCache;
  readonly #looks: Looks;
  readonly #update = coalesce(() => this.#lookAgain());
  #latest: Status | undefined;
  #thorough = false;
  /** How many damaged originals `problemOf` last found. */
  #damaged = 0;
  /** The versions whose loss `storageOf` has announced. */
  readonly #lost = new Set<string>();

  constructor(parts: Core & Needs, access: Access) {
    super(parts);
    this.#access = access;
    this.#cache = new SafetyCache(parts);
    this.#looks = new Looks(parts);
    parts.events.on('planned', (plan) =>
      this.#remember(plan.phoneId, plan.look(this.#looks.of(plan.phoneId)).look),
    );
  }

  /** For Home. Calls that overlap share one look. */
  async current(): Promise<Status> {
    await this.#update();
    return this.#latest as Status;
  }

  /** The next answer goes by no earlier check. */
  checkAgain(): void {
    this.#thorough = true;
    this.parts.events.changed('safety');
  }

  /** From the last launch, until `current` has answered. */
  cached(): Figures | null {
    return this.#cache.read();
  }

  /** A library that is away is an answer, and no error. */
  async check(reach?: Reach, maxAge = 0): Promise<Status> {
    try {
      const engine = await (reach ?? this.parts.session).engine();
      const onLook = (phoneId: string, look: Look): void => this.#remember(phoneId, look);
      return await engine.status({ ...(await this.#surroundings(reach)), maxAge, onLook });
    } catch (error) {
      if (!hasCode(error, 'library-unavailable', 'transient')) throw error;
      const checkedAt = Date.now();
      const { location: place } = this.parts.session.home.libraryLocation();
      const away = {
        kind: 'library-away',
        count: 1,
        seenAt: checkedAt,
        place,
        detail: error.message,
      } as const;
      return statusFrom({ problems: [away], advice: [] }, { checkedAt, library: null, phones: [] });
    }
  }

  /** The worst of what stands against calling this phone backed up, on it or in the library. */
  async problemOf(phoneId: string): Promise<Problem | null> {
    const { problems } = await this.check(undefined, SIZE_CHECKS_STAND);
    const damaged = problems.find(({ kind }) => kind === 'damaged')?.count ?? 0;
    const isNews = damaged > this.#damaged;
    this.#damaged = damaged;
    // The plans that the page shows are from before this look put the damage on record.
    if (isNews) this.parts.events.libraryChanged();
    return problems.find((problem) => (problem.phoneId ?? phoneId) === phoneId) ?? null;
  }

  /** Of the photo's current original. */
  async placesOf(photoId: string, reach?: Reach): Promise<Place[]> {
    const engine = await (reach ?? this.parts.session).engine();
    const photo = await engine.photo(photoId);
    const [places = []] = await engine.placesOf(
      [{ photo, version: headOf(photo) }],
      await this.#surroundings(reach),
    );
    return places;
  }

  /** By id, how these versions are stored now. Any that could not be checked are left out. */
  async storageOf(versionIds: readonly string[]): Promise<Map<string, Stored>> {
    const engine = await this.parts.session.engine();
    const copies = versionIds.flatMap((id) => engine.copy(id) ?? []);
    if (copies.length === 0) return new Map();
    const maxAge = this.parts.session.home.libraryLocation().onServer ? BADGE_CHECKS_STAND : 0;
    const places = await engine
      .placesOf(copies, { phones: [], copies: [], verifiedAt: null, maxAge })
      .catch(tolerating());
    const stored = new Map(places?.map((each, at) => [(copies[at] as Copy).version.id, storedAmong(each)]));
    const lost = [...stored.keys()].filter((id) => stored.get(id) === 'lost' && !this.#lost.has(id));
    for (const id of lost) this.#lost.add(id);
    // The plans that the page shows are from before this check put the damage on record.
    if (lost.length > 0) this.parts.events.libraryChanged();
    return stored;
  }

  /** Those of these trashed versions that a purge would leave nowhere. */
  async lastOriginals(trashed: readonly Copy[], reach?: Reach): Promise<LastOriginals> {
    const engine = await (reach ?? this.parts.session).engine();
    const { all, changed } = await engine.lastOriginals(trashed, await this.#surroundings(reach));
    return { all: some(all), changed: some(changed) };
  }

  async #lookAgain(): Promise<void> {
    const { events } = this.parts;
    const maxAge = this.#thorough ? 0 : SIZE_CHECKS_STAND;
    this.#thorough = false;
    const [before, status] = [this.#latest, await this.check(undefined, maxAge)];
    this.#latest = status;
    if (this.#access === 'write' && status.library) this.#cache.write(status);
    if (before && summaryOf(before) === summaryOf(status)) return;
    // The other screens must not contradict Home.
    for (const { id, current } of status.phones) if (current) events.emit('phoneChanged', id);
    events.changed('plans', 'albums', 'photos', 'replacements');
  }

  #remember(phoneId: string, look: Look): void {
    if (this.#access === 'write') this.#looks.save(phoneId, look);
  }

  async #surroundings(reach: Reach | undefined): Promise<Surroundings> {
    const { phones, session } = this.parts;
    const listed = (await phones.identified()).phones.map((view): KnownPhone => {
      const { id, name, kind, state } = view;
      const info = { id, name, kind };
      if (reach && kind !== 'folder') return { info };
      return state === 'ready'
        ? { info, use: (work) => phones.use(id, work) }
        : { info, obstacle: why(state, view) };
    });
    const byId = new Map([...listed, ...(reach?.connected ?? [])].map((phone) => [phone.info.id, phone]));
    return {
      phones: [...byId.values()].map((phone) => ({ ...phone, earlier: this.#looks.of(phone.info.id) })),
      verifiedAt: session.home.maintenanceTimes.read().verifiedAt ?? null,
    };
  }
}

function why(state: Exclude<PhoneView['state'], 'ready'>, view: PhoneView): string | undefined {
  return state === 'unplugged' ? undefined : notReady(state, view).message;
}

function summaryOf({ problems, advice, phones }: Status): string {
  const figures = phones.map(({ phoneOnly, both, previews, actions }) => [
    phoneOnly,
    both,
    previews,
    actions,
  ]);
  return JSON.stringify([[...problems, ...advice].map(({ message }) => message), figures]);
}
