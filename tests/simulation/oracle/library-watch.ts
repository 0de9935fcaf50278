import type { MemoryLibrary } from '../../support/memory-library.ts';
import { checkEntries } from './album-watch.ts';
import { type Facts, sha256 } from './facts.ts';
import { type Permits, PURGING } from './permit.ts';

type Photo = ReturnType<MemoryLibrary['records']>[number];
type Version = Photo['versions'][number];

const isDeleted = ({ state }: Version) => state === 'trashed' || state === 'purged';
const isUnapproved = ({ state }: Version) => state === 'waiting' || state === 'declined';

/** Checks that every change to the library's records was allowed, and that its bytes are all there. */
export class LibraryWatch {
  /** Versions whose bytes the test has spoilt. */
  damaged = new Set<string>();
  /** Versions in which one damage undid another. The app cannot know that until it hashes them. */
  readonly wholeByChance = new Set<string>();
  /** Versions made while checksums could not be trusted. */
  readonly #doubtful = new Set<string>();
  readonly #library: MemoryLibrary;
  readonly #facts: Facts;
  #photos = new Map<string, Photo>();
  #versions = new Map<string, Version>();

  constructor(library: MemoryLibrary, facts: Facts) {
    this.#library = library;
    this.#facts = facts;
  }

  versions() {
    return [...this.#versions.values()];
  }

  isWhole(version: Version) {
    const bytes = this.#library.bytesOf(version.id);
    return version.state !== 'purged' && bytes !== undefined && sha256(bytes) === version.sha256;
  }

  /** The whole copies of some content, in the trash or not. */
  copiesOf(digest: string) {
    return this.versions().filter((version) => version.sha256 === digest && this.isWhole(version));
  }

  areOfOnePhoto(...digests: string[]) {
    return this.#photos
      .values()
      .some(({ versions }) => digests.every((digest) => versions.some(({ sha256 }) => sha256 === digest)));
  }

  /** Whether a photo of this name has a version whose bytes the test has spoilt. */
  isSpoilt(name: string) {
    return this.#photos
      .values()
      .some((photo) => photo.name === name && photo.versions.some(({ id }) => this.damaged.has(id)));
  }

  /** Takes the records as they are, after the test has changed them. */
  accept() {
    const photos = this.#library.records();
    this.#photos = new Map(photos.map((photo) => [photo.id, photo]));
    this.#versions = new Map(
      photos.flatMap((photo) => photo.versions.map((version) => [version.id, version])),
    );
  }

  inspect(permits: Permits, phones: PhoneTruth) {
    const changed = this.#library.records().filter((photo) => photo !== this.#photos.get(photo.id));
    for (const photo of changed) {
      const before = this.#photos.get(photo.id);
      if (before)
        checkEntries(before, photo, permits.active, this.#facts, (...args) => phones.pathsOf(...args));
      for (const version of photo.versions) {
        const was = this.#versions.get(version.id);
        if (!was) this.#checkNew(`${photo.album}/${photo.name}`, version, permits, phones);
        else if (!isDeleted(was) && isDeleted(version)) this.#checkTrashed(photo, version, permits, phones);
        else if (isUnapproved(was) && was.state !== version.state)
          this.#checkAnswered(photo, version, permits);
        if (was?.state !== 'purged' && version.state === 'purged') this.#checkPurged(photo, version, permits);
      }
    }
    if (changed.length === 0) return;
    const before = this.versions();
    this.accept();
    for (const { id, sha256: digest } of before) {
      if (!this.#versions.has(id)) this.#violate(`The record of ${this.#facts.name(digest)} disappeared.`);
    }
  }

  checkReadable() {
    for (const version of this.#versions.values()) {
      if (this.isWhole(version)) this.damaged.delete(version.id);
      else if (version.state !== 'purged' && !this.damaged.has(version.id)) {
        this.#violate(`${this.#facts.name(version.sha256)} is published, but its bytes are not there.`);
      }
    }
  }

  #checkNew(place: string, version: Version, { active }: Permits, phones: PhoneTruth) {
    const { sha256: digest, baseId } = version;
    const name = this.#facts.name(digest);
    if (active.some((permit) => permit.unreliable)) {
      this.#doubtful.add(version.id);
      // Garbled on the way: the engine has yet to find out, and must then discard it.
      if (!this.#facts.contents.has(digest)) return;
    }
    if (version.source === 'the computer') return this.#checkSaved(version, active);
    const senders = active.filter(
      ({ phone }) => phone === 'AB'.indexOf(version.source.replace(' (over MTP)', '')),
    );
    const candidates = senders.flatMap((permit) =>
      permit.actions
        .filter(({ kind, versionId, completes }) => {
          if (completes && baseId) return true;
          // An edit that was declined, and did not reach the library then, is sent later unasked.
          if (kind === 'upload') return !baseId || version.state === 'declined';
          return ['replace', 'store', 'decline'].includes(kind) && versionId === baseId;
        })
        .filter(({ path }) => permit.seen.get(path)?.has(digest))
        .map((action) => ({ permit, action })),
    );
    const unspent = candidates.filter(({ action }) => !action.spent);
    // Two paths may both have held this content, and the other's upload is still to come.
    const match = unspent.find(({ action }) => action.path.endsWith(place)) ?? unspent[0];
    if (!match) {
      return this.#violate(
        `${name} was ${candidates.length > 0 ? 'committed twice' : 'uploaded unreviewed'}.`,
      );
    }
    const { permit, action } = match;
    action.spent = true;
    action.made = version.id;
    const stamped = this.#facts.contents.get(digest)?.stampedAs;
    const base = baseId && this.#versions.get(baseId);
    if (
      base &&
      (stamped || this.#facts.isLesser(digest, base.sha256) || this.#facts.isUnrelated(digest, base.sha256))
    ) {
      this.#violate(`${name} became a version of ${this.#facts.name(base.sha256)}.`);
    }
    // An edit that keeps its mtime cannot be told from the original of a conversion.
    const editOf = ({ sha256 }: Version) => this.#facts.contents.get(sha256)?.edit;
    const completes =
      action.completes &&
      base?.source?.endsWith('(over MTP)') &&
      (editOf(base) === editOf(version) || (base.mtime - version.mtime) % 900 === 0);
    if (base && !isUnapproved(version) && base.state !== 'purged' && action.kind !== 'replace' && !completes)
      this.#violate(`${name} is ${version.state}, and was never approved.`);
    if (base || candidates.some((each) => each.permit.deliberate.has(each.action.path))) return;
    if (stamped) this.#violate(`${name} was uploaded as an original.`);
    if (candidates.every((each) => phones.tookPreviewsPlace(each.permit.phone, each.action.path, digest))) {
      this.#violate(`${name} was uploaded from where a preview last was.`);
    }
    if (permit.raced) return;
    if (permit.liveBefore.has(digest)) this.#violate(`${name} was uploaded though the library had it.`);
    if (permit.deletedBefore.has(digest)) this.#violate(`${name} was deleted, and silently uploaded again.`);
  }

  /** A file that was saved over a photo under `Albums/`. */
  #checkSaved({ sha256: digest, baseId, state }: Version, active: Permits['active']) {
    const [name, base] = [this.#facts.name(digest), this.#versions.get(baseId ?? '')];
    if (!active.some(({ decision }) => decision === 'takeIn')) this.#violate(`${name} was stored unasked.`);
    if (!base || state !== 'waiting') return this.#violate(`${name} is ${state}, and was never approved.`);
    if (this.#facts.contents.get(digest)?.stampedAs || this.#facts.isLesser(digest, base.sha256))
      this.#violate(`${name} became a version of ${this.#facts.name(base.sha256)}.`);
  }

  /** An edit that was waiting or declined has become something else. */
  #checkAnswered(photo: Photo, { id, state, sha256: digest }: Version, { active, earlier }: Permits) {
    const separated = photo.versions.length === 1 && photo.versionId === id;
    const [decision, kind] = separated
      ? ['separateEdit', 'upload']
      : ({ declined: ['declineEdit', 'decline'], waiting: ['reopenEdit', 'none'] }[state] ?? [
          'approveEdit',
          'replace',
        ]);
    const asked = active.some(
      (permit) =>
        permit.decision === decision ||
        permit.actions.some((action) => action.kind === kind && permit.seen.get(action.path)?.has(digest)),
    );
    // An approval whose run was interrupted after the upload is carried out by the next.
    const resumed =
      kind === 'replace' && earlier.some((action) => action.kind === kind && action.made === id);
    if (!asked && !resumed) this.#violate(`${this.#facts.name(digest)} became ${state}, and nobody asked.`);
  }

  #checkTrashed(photo: Photo, version: Version, { active, earlier }: Permits, phones: PhoneTruth) {
    const name = this.#facts.name(version.sha256);
    const decided = (decision: string) => active.some((permit) => permit.decision === decision);
    const approves = (kind: string, id: string) => (action) =>
      action.kind === kind && action.versionId === id;
    const was = this.#versions.get(version.id)?.state;
    const spared = was === 'waiting' || (was === 'declined' && version.trashReason !== 'deleted');
    if (spared && version.trashReason !== 'mismatched')
      return this.#violate(`${name} was trashed while ${was}.`);
    switch (version.trashReason) {
      case 'vanished': {
        const permit = active.find(({ actions }) => actions.some(approves('trash', photo.versionId)));
        if (!permit) return this.#violate(`${name} was trashed unapproved.`);
        const needed = !permit.raced && phones.standsOn(permit.phone, version.sha256);
        return needed && this.#violate(`${name} was trashed, though the phone still has it or its preview.`);
      }
      case 'replaced': {
        if (decided('settleConflict') || decided('approveEdit')) return;
        const approved = [...earlier, ...active.flatMap(({ actions }) => actions)].some(
          approves('replace', version.id),
        );
        if (!approved) return this.#violate(`${name} was replaced unapproved.`);
        const heirs = photo.versions.filter(
          ({ baseId, sha256 }) => baseId === version.id && this.#facts.contents.has(sha256),
        );
        return (
          heirs.length === 0 && this.#violate(`${name} was retired for an upload that did not arrive intact.`)
        );
      }
      case 'mismatched': {
        const doubted =
          active.some((permit) => permit.unreliable) ||
          photo.versions.some(({ id }) => this.#doubtful.has(id));
        return !doubted && this.#violate(`${name} was discarded.`);
      }
      case 'degraded': {
        // A garbled upload that a person took out of the trash is nobody's picture.
        if (decided('repair') && !this.#facts.contents.has(head(photo, version))) return;
        const fuller = ({ versions }: Photo) =>
          versions.some(
            ({ state, sha256 }) => state === 'current' && this.#facts.isLesser(head(photo, version), sha256),
          );
        return (
          !(decided('repair') && this.#library.records().some(fuller)) &&
          this.#violate(`Repair removed ${name}.`)
        );
      }
      default:
        return !decided('trash') && this.#violate(`${name} was trashed, and nobody asked.`);
    }
  }

  /** Whether it was the last whole original of a degraded copy that is live under its name. */
  #wasDisplaced({ name }: Photo, original: Version) {
    const photos = this.#library.records();
    const isKept = (version: Version) => version.sha256 === original.sha256 && this.isWhole(version);
    if (this.damaged.has(original.id) || original.trashReason === 'mismatched') return false;
    if (photos.some(({ versions }) => versions.some(isKept))) return false;
    return photos
      .flatMap((photo) => (photo.name === name ? photo.versions : []))
      .filter(({ state, size }) => state === 'current' && size < original.size)
      .filter(({ sha256 }) => this.#facts.isLesser(sha256, original.sha256))
      .some(
        ({ sha256 }) => (this.#facts.contents.get(sha256)?.stampedAs ?? original.sha256) === original.sha256,
      );
  }

  #checkPurged(photo: Photo, version: Version, { active }: Permits) {
    const givenUp = active.some(({ decision }) => decision === 'giveUpLastCopies');
    if (!givenUp && this.#wasDisplaced(photo, version)) {
      this.#violate(`${this.#facts.name(version.sha256)} was purged, though a degraded copy has its place.`);
    }
    if (active.some(({ decision, due }) => PURGING.includes(decision) || due?.includes(version.id))) return;
    this.#violate(`${this.#facts.name(version.sha256)} was purged, and nobody asked.`);
  }

  #violate(what: string) {
    this.#facts.violate(what);
  }
}

export interface PhoneTruth {
  /** The linked files that are this original. */
  pathsOf(phone: number, digest: string): string[];
  standsOn(phone: number | undefined, digest: string): boolean;
  tookPreviewsPlace(phone: number | undefined, path: string, digest: string): boolean;
}

/** What a person would call the photo that this version went to the trash with. */
function head(photo: Photo, version: Version) {
  const last = photo.versions.find(({ id }) => id === photo.versionId);
  return (last && isDeleted(last) ? last : version).sha256;
}
