import { isDeepStrictEqual } from 'node:util';
import { BUILD } from '../../../common/build.ts';
import type { Marking } from '../../../media/media.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Settings } from '../../../shared/settings.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Asset, CachedHash } from '../../db/schema.ts';
import type { PhoneContext } from '../context.ts';
import { stale } from '../failures.ts';
import { folderOf } from '../paths.ts';
import type { IndexSnapshot, ScannedAlbum, ScannedFile, UnchangedContent } from '../plan/snapshot.ts';
import type { Ignores, Settled } from '../plan/unchanged.ts';
import { isSame } from './same-file.ts';
import { type Slicing, settleInSlices } from './slices.ts';

/** What the index has on the files that are not passed over. */
export interface Records extends Pick<IndexSnapshot, 'otherPhotos'> {
  assets: Asset[];
  hashes: Map<string, CachedHash>;
}

const BATCH = 4096;

/** No verdict depends on these. A change of any other setting empties the cache. */
const IRRELEVANT: ReadonlySet<string> = new Set<keyof Settings>([
  'backUpOnConnect',
  'folders',
  'guideSeen',
  'keepDays',
  'keepRunning',
  'notifications',
  'offloadNoticeSeen',
  'scrubDays',
  'theme',
]);

/**
 * Lets one plan pass over the files that an earlier one found settled, and that are listed as they were then.
 * Writes to the index outdate them through triggers. All else that a verdict may depend on is in `inputs`.
 */
export class UnchangedFiles {
  readonly #context: PhoneContext;
  readonly #phoneId: string;
  readonly #hashKey: string;
  #isOpen: boolean;
  /** The rows there were when the files were last marked. */
  #rows = 0;

  /** Before anything is read from the index, so that no later write goes unnoticed. */
  constructor(context: PhoneContext) {
    const { index, library, phone } = context;
    this.#context = context;
    this.#phoneId = phone.info.id;
    this.#hashKey = hashKeyOf(phone.info);
    const joins = library.join !== undefined;
    const settings = Object.entries(context.settings()).filter(([name]) => !IRRELEVANT.has(name));
    const inputs = [BUILD, phone.info, library.id, library.capabilities, joins, settings];
    this.#isOpen = tryWriting(() => index.unchanged.open(this.#phoneId, JSON.stringify(inputs)));
  }

  /**
   * Marks the files that the planner skips, and reads the records of the rest. Given `surroundings`, it first
   * settles what it can of the rest, if they are many.
   */
  mark(
    albums: ScannedAlbum[],
    ignores: Ignores,
    isWholePhone: boolean,
    surroundings?: Slicing['surroundings'],
  ): Records {
    const { index, library } = this.#context;
    const phoneId = this.#phoneId;
    for (const { files } of albums) for (const scanned of files) scanned.unchangedVersion = null;
    this.#rows = 0;
    if (!this.#isUsable()) return withPlainFingerprints(albums, this.#allRecords());

    const finders = new Map(
      albums.map((each) => [each.album.path, { ...each, at: sortedFinder(each.files) }]),
    );
    const markingAt = this.#markingAt.bind(this);
    const [outdated, others]: [string[], string[]] = [[], []];
    for (const [path, size, mtime, ctime, sha256, identity, photoId, versionId] of index.unchanged.of(
      phoneId,
    )) {
      this.#rows++;
      const listed = finders.get(folderOf(path));
      const scanned = listed?.at(path);
      if (!listed || !scanned || scanned.waiting || !isSame({ size, mtime, ctime }, scanned.file)) {
        (listed || isWholePhone ? outdated : others).push(path);
      } else if (ignores(listed.album, identity !== null)) {
        scanned.unchangedVersion = versionId;
        scanned.fingerprint = identity
          ? new UnchangedPreview(sha256, identity, photoId, scanned.file.path, markingAt)
          : new UnchangedOriginal(sha256, photoId);
      } else others.push(path);
    }
    if (outdated.length > 0) {
      let removed = 0;
      this.#isOpen = tryWriting(() => (removed = index.unchanged.forget(phoneId, outdated)));
      // Files that have been marked share an identity with one that has changed.
      if (removed !== outdated.length) return this.mark(albums, ignores, isWholePhone, surroundings);
      this.#rows -= removed;
    }
    const uncached = index.unchanged.otherPaths(phoneId, this.#hashKey);
    if (surroundings && this.#settle({ albums, ignores, surroundings }, uncached))
      return this.mark(albums, ignores, isWholePhone);
    if (this.#rows === others.length) return withPlainFingerprints(albums, this.#allRecords());

    const paths = uncached.concat(others);
    return withPlainFingerprints(albums, {
      assets: index.assets.among(phoneId, paths),
      hashes: index.hashes.among(this.#hashKey, paths),
      otherPhotos: (text) => index.unchanged.otherPhotos(phoneId, library.id, text),
    });
  }

  /** Whether a file may have been outdated since it was marked. Only a plan adds rows, so counting them tells. */
  isBehind(): boolean {
    if (this.#rows === 0) return false;
    return !this.#isUsable() || this.#context.index.unchanged.count(this.#phoneId) !== this.#rows;
  }

  /** Records those whose asset and hash are still what the planner was given. The catalogue must not have changed since. */
  save(settled: Settled[]): void {
    const { index } = this.#context;
    if (settled.length === 0 || !this.#isOpen) return;
    const saveBatch = (batch: Settled[]): void => {
      const paths = batch.map(({ row }) => row.path);
      const assets = new Map(index.assets.among(this.#phoneId, paths).map((asset) => [asset.path, asset]));
      const hashes = index.hashes.among(this.#hashKey, paths);
      for (const { row, asset, fingerprint } of batch) {
        const hash = hashes.get(row.path);
        const isCached =
          hash?.trusted && isSame(hash, row) && isDeepStrictEqual(fingerprintOf(hash), fingerprint);
        if (isCached && isDeepStrictEqual(assets.get(row.path), asset)) index.unchanged.put(row);
      }
    };
    tryWriting(() =>
      index.transaction(() => {
        if (!this.#isUsable()) return;
        for (let start = 0; start < settled.length; start += BATCH)
          saveBatch(settled.slice(start, start + BATCH));
      }),
    );
  }

  #settle(slicing: Slicing, paths: string[]): boolean {
    let hasGrown = false;
    return (
      tryWriting(() => (hasGrown = this.#isUsable() && settleInSlices(this.#context, slicing, paths))) &&
      hasGrown
    );
  }

  /** A process that only reads follows the library without saving it, so no trigger has seen those changes. */
  #isUsable(): boolean {
    const { index, library, follower } = this.#context;
    const isFollowed = index.libraries.followed(library.id)?.cursor === follower.cursor;
    return this.#isOpen && isFollowed && index.unchanged.isValid(this.#phoneId);
  }

  #allRecords(): Records {
    const { assets, hashes } = this.#context.index;
    return { assets: assets.of(this.#phoneId), hashes: hashes.of(this.#hashKey) };
  }

  #markingAt(path: string, sha256: string): Marking {
    const hash = this.#context.index.hashes.among(this.#hashKey, [path]).get(path);
    if (hash?.sha256 !== sha256) throw stale('plan-changed');
    return hash.marking;
  }
}

class UnchangedOriginal implements UnchangedContent {
  readonly sha256: string;
  readonly photoId: string;

  constructor(sha256: string, photoId: string) {
    this.sha256 = sha256;
    this.photoId = photoId;
  }

  get identity(): string {
    return this.sha256;
  }

  get marking(): Marking {
    return null;
  }

  get comparison(): null {
    return null;
  }
}

/** Its stamp is several times as large as the rest, and is read only if asked for. */
class UnchangedPreview extends UnchangedOriginal {
  readonly #identity: string;
  readonly #path: string;
  readonly #markingAt: (path: string, sha256: string) => Marking;

  constructor(
    sha256: string,
    identity: string,
    photoId: string,
    path: string,
    markingAt: (path: string, sha256: string) => Marking,
  ) {
    super(sha256, photoId);
    this.#identity = identity;
    this.#path = path;
    this.#markingAt = markingAt;
  }

  override get identity(): string {
    return this.#identity;
  }

  override get marking(): Marking {
    return this.#markingAt(this.#path, this.sha256);
  }
}

function fingerprintOf({ sha256, marking, comparison }: CachedHash): ScannedFile['fingerprint'] {
  return { sha256, marking, comparison };
}

/** Gives the files that are no longer passed over their cached hashes. One that has lost its own must wait. */
function withPlainFingerprints(albums: ScannedAlbum[], records: Records): Records {
  for (const { files } of albums) {
    for (const scanned of files) {
      if (scanned.unchangedVersion || !(scanned.fingerprint instanceof UnchangedOriginal)) continue;
      const hash = records.hashes.get(scanned.file.path);
      scanned.fingerprint = hash?.trusted && isSame(hash, scanned.file) ? fingerprintOf(hash) : null;
      if (!scanned.fingerprint) scanned.waiting = { code: 'changed-while-checked' };
    }
  }
  return records;
}

/** False if the index cannot take it, as on a full disk. The plan then does without the cache. */
function tryWriting(write: () => unknown): boolean {
  try {
    write();
    return true;
  } catch (error) {
    if (error instanceof AlbumenError) return false;
    throw error;
  }
}

/**
 * Finds sorted files by paths that come in order, far quicker than a map of them all. SQLite orders a few
 * rare characters differently; a file that is missed for that is merely classified in full.
 */
function sortedFinder(files: ScannedFile[]): (path: string) => ScannedFile | undefined {
  let next = 0;
  return (path) => {
    let scanned = files[next];
    while (scanned && scanned.file.path < path) scanned = files[++next];
    return scanned?.file.path === path ? scanned : undefined;
  };
}
