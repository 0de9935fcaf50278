import pLimit from 'p-limit';
import {
  emptyReport,
  type FolderChanges,
  type FolderMove,
  type FolderReport,
} from '../../../shared/albums-folder.ts';
import { AlbumenError, explain, misuse } from '../../../shared/errors.ts';
import { type Copy, nameIn } from '../../../shared/photo.ts';
import type { FoundFile, Survey } from '../../../store/albums/survey.ts';
import type { Arranging } from '../arrange.ts';
import type { Context } from '../context.ts';
import { answerEdit } from '../decisions/versions.ts';
import { GoodBytes } from '../mend/good-bytes.ts';
import { mendVersion } from '../mend/mend.ts';
import type { Phone } from '../phone.ts';
import { compareWith, type FolderContext, type Storing, storeFile } from './store-file.ts';
import { changesOf, type Offer, offersOf, triage, waitingEdits } from './triage.ts';

export interface IntakeOptions {
  /** Also hashes the files that only a link or a change of mode seems to have touched. */
  thorough?: boolean;
  /** Lends the connected phones. With it, an original that a save has damaged is mended from them or from a copy. */
  withPhones?<T>(work: (phones: readonly Phone[]) => Promise<T>): Promise<T>;
  /** For every edit that was saved under `Albums/`, and waits. */
  edits?: 'replace' | 'keepBoth' | 'decline';
  /** For every move, or only for those that were shown. */
  moves?: { approve: boolean; only?: Pick<FolderMove, 'from' | 'to'>[] };
  /** For one held file. */
  held?: { path: string; answer: 'keep' | 'set-aside' };
}

/** What people change under `Albums/`. Where the library has no such folder, there is never anything. */
export interface Intake {
  /** Changes nothing. */
  look(): Promise<FolderChanges>;
  /** Stores saved and new files, and then carries out the answers. One file's failure does not stop the rest. */
  takeIn(options?: IntakeOptions): Promise<FolderReport>;
}

export function intakeOf(context: Context, arrange: Arranging): Intake {
  const { library, follower } = context;
  const folder = library.albumsFolder;
  if (!folder) return { look: async () => emptyReport(), takeIn: async () => emptyReport() };
  const inTurn = pLimit(1);
  return {
    async look() {
      const survey = await folder.survey();
      return changesOf(await follower.refresh(), survey);
    },
    takeIn: (options = {}) => inTurn(() => new Pass({ ...context, folder }, arrange, options).run()),
  };
}

class Pass {
  readonly #context: FolderContext;
  readonly #arrange: Arranging;
  readonly #options: IntakeOptions;
  readonly #report = emptyReport();
  /** Whether the last survey may be out of date. */
  #hasActed = false;

  constructor(context: FolderContext, arrange: Arranging, options: IntakeOptions) {
    this.#context = context;
    this.#arrange = arrange;
    this.#options = options;
  }

  async run(): Promise<FolderReport> {
    const { folder, follower } = this.#context;
    const { thorough, edits, moves, held } = this.#options;
    let survey = await folder.survey({ thorough });
    const current = async (): Promise<Survey> => {
      if (this.#hasActed) survey = await folder.survey();
      this.#hasActed = false;
      await follower.refresh();
      return survey;
    };

    if (held) await this.#answerHeld(await current(), held);
    for (const file of (await current()).files) await this.#attempt(file.path, () => this.#store(file));
    for (const edit of edits ? waitingEdits(await follower.refresh()) : [])
      await this.#attempt(pathOf(edit), () => this.#answerEdit(edit, edits ?? 'decline'));
    for (const offer of moves ? offersOf(await follower.refresh(), await current()) : []) {
      if (moves?.only?.some(({ from, to }) => from === offer.from && to === offer.to) === false) continue;
      await this.#attempt(offer.to, () => (moves?.approve ? this.#follow(offer) : this.#undo(offer)));
    }
    for (const file of (await current()).files) await this.#attempt(file.path, () => this.#putBack(file));
    const last = await current();
    return { ...this.#report, ...changesOf(follower.catalogue, last) };
  }

  /** `work` resolves with what it did, if that is worth saying. */
  async #attempt(path: string, work: () => Promise<string | undefined>): Promise<void> {
    try {
      const reason = await work();
      if (reason) this.#report.done.push({ path, reason });
      this.#hasActed ||= !!reason;
    } catch (error) {
      this.#hasActed = true;
      this.#report.failed.push({ path, reason: explain(error) });
    }
  }

  async #store(file: FoundFile): Promise<string | undefined> {
    const { folder, follower } = this.#context;
    const { over, path, sha256, storedAs } = file;
    const wasBroken = file.held === 'degraded' || file.held === 'stamped';
    const base = over && (await follower.refresh()).copy(over.versionId);
    if (base?.version.damaged && over?.isStoredFile && !wasBroken) await this.#mend(base);

    const verdict = triage(await follower.refresh(), file);
    if (base?.version.sha256 === sha256 && storedAs) await this.#supersede(file, null);
    if (verdict.kind !== 'edit' && verdict.kind !== 'new') return undefined;
    const storing: Storing = verdict.kind === 'edit' ? { base: verdict.base, mend: this.#mend } : {};
    const outcome = await storeFile(this.#context, file, storing);
    this.#hasActed = true;
    if (typeof outcome === 'string') return void (await folder.note(path, sha256, { held: outcome }));
    await this.#supersede(file, outcome.isEdit ? outcome.versionId : null);
    if (outcome.isEdit) return 'Stored as a waiting version.';
    return base
      ? 'Another picture than the one it was saved over. Stored as a photo of its own.'
      : 'Imported.';
  }

  /** Only a file's last save is asked about. The one before stays stored, as declined. */
  async #supersede({ path, sha256, storedAs: earlier }: FoundFile, storedAs: string | null): Promise<void> {
    const { folder, follower, library } = this.#context;
    const before = (await follower.refresh()).copy(earlier);
    if (before?.version.state === 'waiting') await library.setDeclined(before.version.id, true);
    await folder.note(path, sha256, { held: null, storedAs });
  }

  readonly #mend = async (base: Copy): Promise<boolean> => {
    // The edit is to be stored even if the phones cannot be opened.
    const attempt = await this.#options
      .withPhones?.((phones) => mendVersion(this.#context, new GoodBytes(this.#context, phones), base))
      .catch(() => undefined);
    if (!attempt?.mended) return false;
    this.#hasActed = true;
    this.#report.done.push({
      path: pathOf(base),
      reason: 'The save had damaged the original, which is mended.',
    });
    return true;
  };

  async #answerEdit(edit: Copy, answer: NonNullable<IntakeOptions['edits']>): Promise<string> {
    if (answer === 'replace') await this.#requireFit(edit);
    const { version } = await answerEdit(this.#context, edit.version.id, answer);
    if (answer === 'keepBoth') return 'The edit is a photo of its own.';
    if (answer === 'decline') return 'The edit is declined, and stays stored.';
    return version.state === 'conflict'
      ? 'The edit is in conflict with a later version.'
      : 'The edit is current.';
  }

  /** An edit may have been stored while its original was damaged, and so without a comparison. */
  async #requireFit({ version }: Copy): Promise<void> {
    const { library, follower } = this.#context;
    const base = follower.catalogue.copy(version.editOf ?? null);
    if (base?.version.state !== 'current') return;
    const comparison = await library.borrow(version.id, (content) =>
      compareWith(this.#context, content, base),
    );
    const alone = `To replace it all the same: albumen edits replace ${version.id}`;
    if (!comparison) {
      const advice = `Connect a phone or a second copy that has it, and run "albumen verify --mend". ${alone}`;
      throw new AlbumenError(
        'damaged',
        'The edit is stored, and waits because its original is damaged.',
        advice,
      );
    }
    if (comparison.degraded || comparison.relation === 'unrelated')
      throw new AlbumenError('stale', 'The edit has far less detail, or is another picture.', alone);
  }

  async #follow({ albums, files, isCopy }: Offer): Promise<string> {
    const { library, follower } = this.#context;
    if (albums) {
      await this.#arrange.rename(albums.from, albums.to, true);
      return `The album ${albums.from} is now ${albums.to}.`;
    }
    for (const { file, place } of files) {
      const photo = (await follower.refresh()).photo(file.photoId);
      const name = photo && file.album !== place.album ? nameIn(photo, place.album) : undefined;
      if (isCopy) await library.join?.(file.photoId, place.album, place.name);
      else await library.move(file.photoId, file, { album: place.album, name: name ?? place.name });
    }
    return isCopy ? 'Added to this album.' : 'Moved in the library too.';
  }

  async #undo({ files, from, isCopy }: Offer): Promise<string> {
    for (const { file, path } of files) await this.#context.folder.clear(path, file, file.photoId);
    return isCopy ? `Removed. The photo stays at ${from}.` : `Put back at ${from}.`;
  }

  async #putBack(file: FoundFile): Promise<string | undefined> {
    const { folder, follower } = this.#context;
    const verdict = triage(follower.catalogue, file);
    if (verdict.kind !== 'answered') return undefined;
    const { id: versionId, sha256, size } = verdict.copy.version;
    await folder.clear(file.path, { versionId, sha256, size });
    this.#hasActed = true;
    return undefined;
  }

  async #answerHeld({ files }: Survey, { path, answer }: NonNullable<IntakeOptions['held']>): Promise<void> {
    const { folder, follower } = this.#context;
    const file = files.find((each) => each.path === path && triage(follower.catalogue, each).kind === 'held');
    if (!file) throw misuse(`No file is held at ${path} in Albums.`, 'Look at the list again.');
    await this.#attempt(path, async () => {
      if (answer === 'keep') await storeFile(this.#context, file, { deliberate: true });
      else await folder.clear(path, null);
      return answer === 'keep' ? 'Stored as a photo of its own.' : 'Moved to the library’s Set aside folder.';
    });
  }
}

function pathOf({ photo }: Copy): string {
  return `${photo.album}/${photo.name}`;
}
