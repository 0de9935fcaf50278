import { setTimeout } from 'node:timers/promises';
import { coalesce } from '../../common/coalesce.ts';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import type { ProtectionRoom } from '../../shared/library.ts';
import { reread } from '../core/read.ts';
import { versionOf, type Workspace } from '../core/workspace.ts';
import type { Volume } from '../disk/volume.ts';
import type { LedgerFile } from './ledger-file.ts';
import type { StoredFiles } from './stored-files.ts';

/** How long closing lets the background work go on, so that short commands advance it too. */
const CLOSING_GRACE_MS = 3000;
/** Pending versions that go together share their flushes and the ledger's transactions. */
const BATCH = { files: 64, bytes: 64 * 1024 * 1024 };

interface Parts {
  workspace: Workspace;
  volume: Volume;
  ledger: LedgerFile;
  stored: StoredFiles;
  /** Whether a person, or a copy elsewhere, allows every hard link. */
  keepsLinks(): Promise<boolean>;
}

/** Sees to it that a version which no phone holds shares no file with `Albums/`. */
export class Protector {
  readonly #parts: Parts;
  readonly #underWay = new Map<string, Promise<void>>();
  #background: Promise<void> | undefined;
  #stopped = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async protect(versionId: string): Promise<void> {
    if (await this.#parts.keepsLinks()) return;
    const work =
      this.#underWay.get(versionId) ??
      this.#unshare(versionId)
        .catch((error: unknown) => this.#refuse(versionId, error))
        .finally(() => this.#underWay.delete(versionId));
    this.#underWay.set(versionId, work);
    return work;
  }

  async protectLater(versionIds: readonly string[]): Promise<void> {
    const { workspace, ledger } = this.#parts;
    const unknown = await ledger.use(async (rows) => versionIds.filter((id) => !rows.protection(id)));
    if (unknown.length === 0) return;
    const versions = await workspace.metadata.read(async (records) => {
      const photos = await Promise.all(unknown.map((id) => records.photoOf(id)));
      return unknown.flatMap((id, index) => (photos[index] ? versionOf(photos[index], id) : []));
    });
    await ledger.use(async (rows) => {
      for (const version of versions) rows.needsProtection(version);
    });
    this.start();
  }

  async room(): Promise<ProtectionRoom | null> {
    const { ledger, stored, keepsLinks } = this.#parts;
    if ((await keepsLinks()) || (await stored.method()) !== 'link') return null;
    // A plan, such as one to restore, must not fail for a ledger that is out of order.
    const pending = await ledger.use(async (rows) => rows.pendingSize()).catch(() => 0);
    return { free: await stored.room(), pending };
  }

  /** Works through the pending versions without being waited for. */
  start(): void {
    this.#background = this.finish();
  }

  /** Carries on with what is newly pending, if the work was started. */
  resume(): void {
    if (this.#background) this.start();
  }

  /** Resolves once each pending version has been tried. What fails stays pending. */
  readonly finish = coalesce(() => this.#protectPending().catch(() => {}));

  async stop(): Promise<void> {
    await Promise.race([this.#background, setTimeout(CLOSING_GRACE_MS, undefined, { ref: false })]);
    this.#stopped = true;
    await Promise.allSettled([this.#background, ...this.#underWay.values()]);
  }

  async #protectPending(): Promise<void> {
    const { ledger, stored, keepsLinks } = this.#parts;
    if (this.#stopped) return;
    await stored.removeAbandoned();
    const pending = await ledger.use(async (rows) => rows.pending());
    if (pending.length === 0 || (await keepsLinks())) return;
    const protect = (version: (typeof pending)[number]): Promise<void> =>
      this.protect(version.id).catch(async (error: unknown) => {
        // There is nothing left to protect, and mending it shows it anew, as a copy.
        if (hasCode(error, 'damaged')) await ledger.use(async (rows) => rows.setProtected(version, true));
      });
    for (let start = 0; start < pending.length && !this.#stopped; ) {
      // Each checks for room by itself, so those that go together must fit together.
      let room = Math.min(await stored.room(), BATCH.bytes);
      const batch = pending.slice(start, start + BATCH.files).filter(({ size }, position) => {
        room -= size;
        return position === 0 || room >= 0;
      });
      await Promise.all(batch.map(protect));
      start += batch.length;
    }
  }

  async #unshare(versionId: string): Promise<void> {
    const { workspace, ledger, stored } = this.#parts;
    const [photo, [first]] = await workspace.metadata.read((records) =>
      Promise.all([records.photoOf(versionId), records.blocks(versionId)]),
    );
    const version = photo ? versionOf(photo, versionId) : { id: versionId, size: 0 };
    // Links are made under the ledger's lock, and never of a version that it lists.
    const isLinked = await ledger.use(async (rows) => {
      if (first && (await stored.isLinked(first.object))) return true;
      rows.setProtected(version, true);
      return false;
    });
    if (!isLinked || !photo || !first) return;
    await stored.unshare(first.object, versionOf(photo, versionId), (replace) =>
      ledger.use(async (rows) => {
        await replace();
        rows.setProtected(version, true);
      }),
    );
  }

  async #refuse(versionId: string, error: unknown): Promise<never> {
    const cause = this.#parts.volume.explain(error);
    // Reading it puts the damage on record, so that a phone can mend it.
    if (hasCode(cause, 'damaged')) await reread(this.#parts.workspace, versionId);
    if (!hasCode(cause, 'library-full')) throw cause;
    throw new AlbumenError(
      'library-full',
      'The library’s disk has no room for a separate copy in its Albums folder, so the original stays where it is.',
      'Make room on that disk, or change the Albums folder setting.',
      { cause },
    );
  }
}
