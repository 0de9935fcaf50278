import type { MemoryCopy } from '../../support/memory-copy.ts';
import type { MemoryPhone } from '../../support/memory-phone.ts';
import { disksHolding } from './copy-watch.ts';
import type { Facts } from './facts.ts';
import type { LibraryWatch } from './library-watch.ts';
import type { Allowed, Permit, Permits } from './permit.ts';

const isHidden = (path: string) => /\/\.[^/]*$/.test(path);

/** Checks that whatever the app writes to one phone, or takes from it, was allowed and is safe. */
export class PhoneWatch {
  /** Content by visible path. */
  files = new Map<string, string>();
  /** Originals that the library must keep because this phone has only their preview. */
  readonly dependsOn = new Set<string>();
  /** Paths where the app put a preview, until the file there is moved or deleted. */
  readonly previewPaths = new Map<string, string>();
  /** Paths that the app changed, each with how many announcements had been made by then. */
  readonly changed = new Map<string, number>();
  /** Raw files that the app removed with nothing left, until they are back at their paths. */
  readonly freed = new Map<string, { path: string; digest: string }>();
  readonly #phone: MemoryPhone;
  readonly #index: number;
  readonly #facts: Facts;
  readonly #copies: MemoryCopy[];

  constructor(phone: MemoryPhone, index: number, facts: Facts, copies: MemoryCopy[]) {
    this.#copies = copies;
    this.#phone = phone;
    this.#index = index;
    this.#facts = facts;
  }

  holds(digest: string) {
    return this.files.values().some((content) => content === digest);
  }

  /** Takes the files as they are, after the person has changed them. */
  accept() {
    const visible = this.#phone.files().filter(({ path }) => !isHidden(path));
    this.files = new Map(visible.map(({ path, sha256 }) => [path, sha256]));
    for (const [key, { path, digest }] of this.freed)
      if (this.files.get(path) === digest) this.freed.delete(key);
    const previewed = new Set(this.files.values().map((digest) => this.#facts.previews.get(digest)));
    for (const original of this.dependsOn) {
      if (!previewed.has(original) || this.holds(original)) this.dependsOn.delete(original);
    }
    for (const [path, original] of this.previewPaths) {
      const now = this.files.get(path);
      const replacedByPreview =
        now && this.#facts.previews.has(now) && this.#facts.previews.get(now) !== original;
      // With the preview itself at another path, whatever is here may as well be a new file after a move.
      const mayHaveMoved = now && !this.#facts.previews.has(now) && previewed.has(original);
      if (!now || replacedByPreview || mayHaveMoved || this.holds(original)) this.previewPaths.delete(path);
    }
  }

  inspect(permits: Permits, library: LibraryWatch) {
    const before = this.files;
    const now = this.#phone.files().filter(({ path }) => !isHidden(path));
    if (now.length === before.size && now.every(({ path, sha256 }) => before.get(path) === sha256)) return;
    this.accept();
    for (const [path, digest] of this.files) {
      if (before.get(path) !== digest) this.#checkWritten(path, digest, permits, library);
    }
    for (const [path, digest] of before) {
      if (this.files.get(path) !== digest) this.#checkRemoved(path, digest, permits, library);
    }
  }

  /** A raw file that the app freed is neither a deletion nor a photo that a mirror lacks. */
  checkOffers(actions: readonly Allowed[], library: LibraryWatch) {
    for (const { path, digest } of this.freed.values()) {
      const ids = library.versions().flatMap(({ id, sha256 }) => (sha256 === digest ? id : []));
      for (const action of actions.filter(({ versionId }) => ids.includes(versionId))) {
        if ((action.kind === 'trash' && action.path === path) || action.kind === 'download')
          this.#facts.violate(`${path} was freed, and now there is a ${action.kind} for it.`);
      }
    }
  }

  #checkWritten(path: string, digest: string, { active }: Permits, library: LibraryWatch) {
    this.changed.set(path, this.#phone.announced.length);
    for (const permit of active) if (permit.phone === this.#index) permit.written.add(`${path} ${digest}`);
    const original = this.#facts.previews.get(digest);
    const known = original || library.versions().some(({ sha256 }) => sha256 === digest);
    if (!known) this.#facts.violate(`${path} holds bytes that are neither an original nor a preview.`);
    const actions = this.#allowed(active);
    const offloaded = actions.some((action) => action.kind === 'offload' && path.startsWith(action.path));
    const fetched = actions.some((action) =>
      action.kind === 'download'
        ? action.path === path || (action.asPreview && !original && action.path === `${path}.jpg`)
        : action.kind === 'restore',
    );
    if (!offloaded && !fetched) this.#facts.violate(`${path} was written unreviewed.`);
    const sent = actions.some((action) => action.asPreview && action.path === path);
    if (original && (offloaded || sent)) this.previewPaths.set(path, original);
    if (!original || !sent) return;
    if (!this.holds(original)) this.dependsOn.add(original);
    if (library.copiesOf(original).length === 0 && !active.some(({ spoilt }) => spoilt.has(original)))
      this.#facts.violate(`${path} is a preview that was sent, and the library has no whole copy.`);
  }

  #checkRemoved(path: string, digest: string, { active, earlier }: Permits, library: LibraryWatch) {
    this.changed.set(path, this.#phone.announced.length);
    const name = `${path} ${this.#facts.name(digest)}`;
    const allowed = [...this.#allowed(active), ...earlier];
    // A mirror's file gives way to another version of its picture, once the library has been seen to have it.
    const successor = this.#facts.contents.get(this.files.get(path) ?? '');
    const former = this.#facts.contents.get(digest);
    // A garbled upload that a person took out of the trash is nobody's picture, so its record decides.
    const isSamePicture = former
      ? successor?.picture === former.picture
      : library.areOfOnePhoto(digest, this.files.get(path));
    const isUpdate =
      allowed.some((action) => action.kind === 'download' && action.path === path) &&
      isSamePicture &&
      library
        .versions()
        .some(
          ({ sha256, source }) =>
            source === 'the computer' && [digest, this.files.get(path)].includes(sha256),
        );
    if (isUpdate && (library.copiesOf(digest).length > 0 || active.some(({ spoilt }) => spoilt.has(digest))))
      return;
    const swaps = allowed.filter(({ kind }) => kind === 'offload' || kind === 'restore');
    // A swap that finds its target changed at the last step takes its own new file back.
    const takenBack = active.some((permit) => permit.raced && permit.written.has(`${path} ${digest}`));
    if (!takenBack && !swaps.some((action) => path.startsWith(action.path)))
      this.#facts.violate(`${name} was removed unreviewed.`);
    // A held file gives way to its original once the library has it.
    const stored = (permit: Permit) => library.copiesOf(digest).length > 0 || permit.spoilt.has(digest);
    if (active.some((permit) => permit.deliberate.has(path) && stored(permit))) return;

    const original = this.#facts.previews.get(digest);
    const raced = active.some((permit) => permit.raced);
    if (original) {
      if (!this.holds(original) && !raced)
        this.#facts.violate(`${name} was removed, and its original is not back.`);
      return;
    }
    // A power cut brings a held file back after it gave way, and the next use finishes its removal.
    const gaveWay = earlier.some(
      (action) => action.kind === 'restore' && action.deliberate && action.path === path,
    );
    if (gaveWay && library.copiesOf(digest).length > 0) return;
    const previewed = this.files.values().some((content) => this.#facts.previews.get(content) === digest);
    const now = this.#allowed(active).filter((action) => action.kind === 'offload' && action.path === path);
    const twins = (now.length > 0 ? now : swaps).flatMap(
      (action) => (action.path === path && action.twin) || [],
    );
    const leftNothing =
      twins.length > 0 && this.#facts.previews.get(this.files.get(`${path}.jpg`)) !== digest;
    if (leftNothing) {
      this.freed.set(`${path} ${digest}`, { path, digest });
      const isSound = (held: string | undefined) =>
        this.#facts.previews.has(held) || library.versions().some(({ sha256 }) => sha256 === held);
      if (!twins.some((twin) => isSound(this.files.get(twin))))
        this.#facts.violate(`${name} was removed, and its twin is gone or has changed.`);
    } else if (!previewed && !raced)
      this.#facts.violate(`${name} was removed, and no preview stands for it.`);
    if (previewed && !this.holds(digest)) this.dependsOn.add(digest);
    const spoiltMeanwhile = active.some((permit) => permit.spoilt.has(digest));
    if (library.copiesOf(digest).length === 0 && !spoiltMeanwhile) {
      this.#facts.violate(`${name} was removed, and the library has no whole copy.`);
    }
    const asked = active.find(({ phone }) => phone === this.#index)?.copiesAsked ?? 0;
    const holding = disksHolding(this.#copies, digest);
    if (holding < asked)
      this.#facts.violate(`${name} was removed with ${holding} of ${asked} second copies whole.`);
  }

  #allowed(active: Permits['active']) {
    return active.filter(({ phone }) => phone === this.#index).flatMap(({ actions }) => actions);
  }
}
