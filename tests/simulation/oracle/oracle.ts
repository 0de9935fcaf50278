import { posix } from 'node:path';
import type { MemoryCopy } from '../../support/memory-copy.ts';
import type { MemoryLibrary } from '../../support/memory-library.ts';
import type { MemoryPhone } from '../../support/memory-phone.ts';
import { Facts } from './facts.ts';
import { LibraryWatch, type PhoneTruth } from './library-watch.ts';
import { type Permit, type Permits, PURGING } from './permit.ts';
import { PhoneWatch } from './phone-watch.ts';
import { PinWatch } from './pin-watch.ts';

/** Judges everything the app does by its effects. Whatever the test itself does goes through `byHand`. */
export class Oracle implements PhoneTruth {
  readonly facts = new Facts();
  readonly library: LibraryWatch;
  readonly phones: PhoneWatch[];
  readonly pins: PinWatch;
  /** By phone: what it hands over in place of a file, while it converts any. */
  readonly converts: (((path: string, bytes: Uint8Array) => Uint8Array | undefined) | undefined)[] = [];
  rollBacks = 0;
  readonly #permits: Permits = { active: [], earlier: [] };
  readonly #linked: string[];
  /** Contents that have been whole in the library, and that nobody has since destroyed on purpose. */
  readonly #backedUp = new Set<string>();

  constructor(library: MemoryLibrary, phones: MemoryPhone[], linked: string[], copies: MemoryCopy[] = []) {
    this.library = new LibraryWatch(library, this.facts);
    this.phones = phones.map((phone, index) => new PhoneWatch(phone, index, this.facts, copies));
    this.pins = new PinWatch(library, phones, this.facts);
    this.#linked = linked;
  }

  inspect() {
    this.library.inspect(this.#permits, this);
    this.pins.inspect(this.#permits.active);
    for (const phone of this.phones) {
      phone.inspect(this.#permits, this.library);
      // Once a preview's successor is a photo of its own, even a damaged one, its path is an ordinary one.
      for (const [path, original] of phone.previewPaths) {
        const held = phone.files.get(path) ?? original;
        if (!this.facts.previews.has(held) && this.#isPhoto(held)) phone.previewPaths.delete(path);
      }
    }
  }

  #isPhoto(digest: string) {
    return this.library
      .versions()
      .some((each) => each.sha256 === digest && (each.state === 'current' || this.library.isWhole(each)));
  }

  /** What the test loses in `change` is written off. */
  byHand(change: () => void) {
    this.#audit();
    change();
    this.pins.accept();
    this.library.accept();
    for (const phone of this.phones) phone.accept();
    for (const permit of this.#permits.active) if (permit.planning || permit.overMtp) this.#look(permit);
    this.#writeOff();
  }

  /** Starts a use of the app. An `earlier` permit carries on, as when a run is resumed. */
  open(details: Partial<Permit>, earlier?: Permit): Permit {
    this.#audit();
    const versions = this.library.versions().filter(({ trashReason }) => trashReason !== 'mismatched');
    const contents = (deleted: boolean) =>
      new Set(versions.filter(({ trashReason }) => !!trashReason === deleted).map(({ sha256 }) => sha256));
    const liveBefore = contents(false);
    const permit: Permit = {
      actions: earlier?.actions ?? [],
      seen: earlier?.seen ?? new Map(),
      deliberate: earlier?.deliberate ?? new Set(),
      planning: !earlier,
      written: new Set(),
      unreliable: false,
      raced: false,
      spoilt: new Set(),
      liveBefore,
      deletedBefore: contents(true).difference(liveBefore),
      ...details,
    };
    if (permit.planning || permit.overMtp) this.#look(permit);
    this.#permits.active.push(permit);
    return permit;
  }

  close(permit: Permit) {
    this.inspect();
    const purges = PURGING.includes(permit.decision);
    if (permit.decision === 'forgetPhone') this.#release(permit.phone);
    if (permit.decision === 'giveUpLastCopies') this.#releaseTrashed(permit);
    if (purges || permit.spoilt.size > 0) this.#writeOff();
    this.#audit();
    this.#permits.active = this.#permits.active.filter((each) => each !== permit);
    for (const action of permit.actions) action.deliberate = permit.deliberate.has(action.path);
    this.#permits.earlier.push(...permit.actions);
  }

  spoil(versionId: string, digest: string) {
    this.library.damaged.add(versionId);
    for (const permit of this.#permits.active) permit.spoilt.add(digest);
  }

  /** The library forgets later commits, and knows of later previews only once their phones are synced. */
  rollBack() {
    this.rollBacks++;
    for (const action of this.#permits.earlier) action.spent = false;
    for (const phone of this.phones) {
      phone.dependsOn.clear();
      phone.freed.clear();
      phone.previewPaths.clear();
    }
  }

  /** A whole, undisturbed sync has shown the library every preview in the phone's linked albums. */
  synced(index: number) {
    const phone = this.phones[index];
    for (const [path, digest] of phone.files) {
      const original = this.facts.previews.get(digest);
      const kept =
        original &&
        this.#isLinked(path) &&
        this.library.copiesOf(original).some((v) => v.trashReason !== 'mismatched');
      if (kept && !phone.holds(original)) phone.dependsOn.add(original);
    }
  }

  /** After a clean apply, whatever was answered. `held` is what waits in quarantine, which may be no edit. */
  checkEditsStored(index: number, held: Set<string>) {
    // A person may have deleted it in the library since.
    const stored = new Set(this.library.versions().map(({ sha256 }) => sha256));
    // The plan that finds an original damaged cannot compare the edit with it, and leaves that to the next.
    const damaged = this.library.versions().filter(({ id }) => this.library.damaged.has(id));
    const spoilt = new Set(damaged.map(({ sha256 }) => this.facts.contents.get(sha256)?.picture));
    for (const [path, digest] of this.phones[index].files) {
      const content = this.facts.contents.get(digest);
      const isEdit = content?.edit && !content.stampedAs && this.#isLinked(path);
      if (this.library.isSpoilt(path.replace(/.*\//, ''))) continue;
      if (isEdit && !stored.has(digest) && !held.has(digest) && !spoilt.has(content.picture))
        this.facts.violate(`${this.facts.name(digest)} is only on the phone after a clean apply.`);
    }
  }

  /** Whether this whole version's content is on no phone, and in no other version. */
  isOnlyCopy(version: Parameters<LibraryWatch['isWhole']>[0]) {
    const { id, sha256 } = version;
    return (
      this.library.isWhole(version) &&
      !this.phones.some((phone) => phone.holds(sha256)) &&
      !this.library.versions().some((other) => other.sha256 === sha256 && other.id !== id)
    );
  }

  pathsOf(index: number, digest: string) {
    const files = [...this.phones[index].files];
    return files.filter(([path, held]) => held === digest && this.#isLinked(path)).map(([path]) => path);
  }

  standsOn(index: number | undefined, digest: string) {
    return (this.phones[index ?? -1]?.files ?? new Map())
      .entries()
      .some(
        ([path, held]) =>
          held === digest || (this.#isLinked(path) && this.facts.previews.get(held) === digest),
      );
  }

  tookPreviewsPlace(index: number | undefined, path: string, digest: string) {
    const original = this.phones[index ?? -1]?.previewPaths.get(path);
    return original !== undefined && this.facts.isLesser(digest, original);
  }

  /** A forgotten phone's previews are guarded again once it has been synced. */
  #release(index: number) {
    this.phones[index].dependsOn.clear();
    this.phones[index].freed.clear();
    this.phones[index].previewPaths.clear();
    this.phones[index].changed.clear();
  }

  #releaseTrashed({ deletedBefore }: Permit) {
    for (const phone of this.phones) {
      for (const digest of deletedBefore) phone.dependsOn.delete(digest);
      for (const [key, { digest }] of phone.freed) if (deletedBefore.has(digest)) phone.freed.delete(key);
      for (const [path, original] of phone.previewPaths)
        if (deletedBefore.has(original)) phone.previewPaths.delete(path);
    }
  }

  #audit() {
    this.inspect();
    this.library.checkReadable();
    // Damage that the test does between a read-back and the swap is written off when that use ends.
    const isExcused = (digest: string) => this.#permits.active.some(({ spoilt }) => spoilt.has(digest));
    for (const digest of this.#lost()
      .values()
      .filter((each) => !isExcused(each)))
      this.facts.violate(`${this.facts.name(digest)} was backed up, and is now nowhere.`);
    const stored = new Set(
      this.library.versions().flatMap(({ state, sha256 }) => (state === 'purged' ? [] : sha256)),
    );
    for (const [index, phone] of this.phones.entries()) {
      for (const freed of phone.freed.values()) this.pins.checkFreed(index, freed);
      for (const digest of phone.dependsOn.difference(stored)) {
        this.facts.violate(`${this.facts.name(digest)} was purged, though a phone has only its preview.`);
      }
    }
  }

  #lost() {
    const whole = new Set<string>();
    for (const version of this.library.versions()) {
      if (!this.library.isWhole(version)) continue;
      whole.add(version.sha256);
      if (!this.facts.previews.has(version.sha256)) this.#backedUp.add(version.sha256);
    }
    for (const phone of this.phones) for (const digest of phone.files.values()) whole.add(digest);
    return this.#backedUp.difference(whole);
  }

  #writeOff() {
    for (const digest of this.#lost()) this.#backedUp.delete(digest);
  }

  #look({ phone, seen }: Permit) {
    for (const [path, digest] of this.phones[phone ?? -1]?.files ?? []) {
      seen.set(path, (seen.get(path) ?? new Set()).add(digest));
      const converted = this.converts[phone]?.(
        path,
        Buffer.from(this.facts.contents.get(digest)?.text ?? ''),
      );
      if (converted) seen.get(path).add(this.facts.add(converted));
    }
  }

  #isLinked(path: string) {
    return this.#linked.includes(posix.dirname(path));
  }
}
