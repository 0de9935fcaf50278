import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { deviceOf } from '../../../common/device.ts';
import { readJson } from '../../../common/json.ts';
import type { CopySecret } from '../../../shared/copies.ts';
import { COPY_KINDS, copyKindOf } from '../../../shared/copy-kind.ts';
import { misuse } from '../../../shared/errors.ts';
import { type CopyEntry, type CopyList, sortCopies } from '../../sync/copies/copy-list.ts';
import type { CopySource, SecondCopy } from '../../sync/second-copy.ts';
import { CopySecrets } from './copy-secrets.ts';
import { writeJson } from './json-file.ts';
import { normaliseLocation } from './location.ts';
import type { MaintenanceTimes } from './maintenance-times.ts';
import type { SettingsFile } from './settings.ts';
import type { Keychain } from './tokens.ts';

const time = z.number().nullable();
const entrySchema = z.looseObject({
  id: z.string().min(1),
  unidentified: z.boolean().optional(),
  libraryId: z.string(),
  kind: z.enum(COPY_KINDS),
  location: z.string().min(1),
  withoutArchives: z.boolean().optional(),
  sameDiskAs: z.enum(['library', 'copy']).nullable(),
  completedAt: time,
  verifiedAt: time,
  triedAt: time,
});
const fileSchema = z.object({ format: z.literal(1), copies: z.array(entrySchema) });

interface Parts {
  dir: string;
  writable: boolean;
  settings: SettingsFile;
  times: MaintenanceTimes;
  keychain?: Keychain;
}

/** The home's list of second copies. The folder that the setting `secondCopy` names is always on it. */
export class CopiesFile implements CopyList {
  readonly writable: boolean;
  readonly #parts: Parts;
  readonly #file: string;
  readonly #secrets: CopySecrets;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.writable = parts.writable;
    this.#file = join(parts.dir, 'copies.json');
    this.#secrets = new CopySecrets(parts.dir, parts.keychain);
  }

  entries(libraryId: string): CopyEntry[] {
    const saved = this.#saved();
    const location = this.#namedInSettings();
    if (location === null || saved.some((entry) => entry.location === location)) return saved;
    const { copiedAt = null, copyVerifiedAt = null, copyTriedAt = null } = this.#parts.times.read();
    const times = { completedAt: copiedAt, verifiedAt: copyVerifiedAt, triedAt: copyTriedAt };
    const place = { id: location, unidentified: true, libraryId, kind: 'folder', location } as const;
    return [...saved, { ...place, sameDiskAs: null, ...times }];
  }

  put(entry: CopyEntry, replaces: string): void {
    const saved = this.#saved();
    const before = saved.find(({ id }) => id === replaces);
    if (before?.location === this.#namedInSettings() && before.location !== entry.location)
      this.#parts.settings.save({ secondCopy: entry.location });
    this.#save(before ? saved.map((each) => (each === before ? entry : each)) : [...saved, entry]);
    if (!before && entry.kind === 'folder' && this.#namedInSettings() === null)
      this.#parts.settings.save({ secondCopy: entry.location });
  }

  remove(entry: CopyEntry): void {
    if (entry.location === this.#namedInSettings()) this.#parts.settings.save({ secondCopy: null });
    this.#save(this.#saved().filter(({ id }) => id !== entry.id));
    this.#secrets.remove(entry);
  }

  async open(entry: CopyEntry, library: CopySource): Promise<SecondCopy> {
    const { id, unidentified, kind, location } = entry;
    const secret = kind === 'folder' ? undefined : await this.#secrets.read(entry);
    return this.#open({ location, expectedId: unidentified ? null : id, library }, secret);
  }

  async begin(given: string, library: CopySource, secret?: CopySecret): Promise<SecondCopy> {
    const location = copyKindOf(given) === 'bucket' ? given : normaliseLocation(given, 'A second copy');
    // An empty folder where a copy is listed is a disk that is not mounted.
    const create = !sortCopies(this, library).inUse.some((entry) => entry.location === location);
    const copy = await this.#open({ location, expectedId: null, create, library }, secret);
    try {
      if (secret && copy.kind !== 'folder') await this.#secrets.save(copy, secret);
      return copy;
    } catch (error) {
      await copy.close();
      throw error;
    }
  }

  deviceOf({ location }: CopySource): string | null {
    return deviceOf(location);
  }

  async #open(
    place: { location: string; expectedId: string | null; create?: boolean; library: CopySource },
    secret: CopySecret | undefined,
  ): Promise<SecondCopy> {
    const { openSecondCopy } = await import('../../library/copies/open-second-copy.ts');
    const keys = secret && 'endpoint' in secret ? secret : undefined;
    return openSecondCopy({
      ...place,
      stateDir: join(this.#parts.dir, 'buckets'),
      token: async () => (secret && 'token' in secret ? secret.token : ''),
      env: {
        ALBUMEN_S3_ENDPOINT: keys?.endpoint,
        ALBUMEN_S3_REGION: keys?.region,
        ALBUMEN_S3_ACCESS_KEY: keys?.accessKey,
        ALBUMEN_S3_SECRET_KEY: keys?.secretKey,
      },
    });
  }

  #namedInSettings(): string | null {
    const { secondCopy } = this.#parts.settings.current;
    return secondCopy === null ? null : resolve(secondCopy);
  }

  /** A list that cannot be read is not an empty one: that would turn every copy off. */
  #saved(): CopyEntry[] {
    const saved = readJson(this.#file, fileSchema);
    if (saved || !existsSync(this.#file)) return saved?.copies ?? [];
    throw misuse(
      `The list of second copies, ${this.#file}, cannot be read.`,
      'Delete it, and add the copies again. What they hold is kept.',
    );
  }

  #save(copies: CopyEntry[]): void {
    writeJson(this.#file, { format: 1, copies });
  }
}
