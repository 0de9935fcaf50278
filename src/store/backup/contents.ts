import type { Database } from '../sql/database.ts';
import type { StoredWorkspace } from '../storage.ts';

/** Few enough for one statement, and for one request to a server. */
export const CONTENTS_AT_ONCE = 1000;

export interface ContentsQuery {
  /** At most `CONTENTS_AT_ONCE`. Without them, a page of all. */
  sha256s?: string[];
  /** The `next` of the page before. */
  after?: string;
}

export interface Contents {
  versions: { versionId: string; sha256: string }[];
  next: string | null;
}

type Row = Contents['versions'][number] & { object: string; size: number };

const SELECT = `select versions.id as "versionId", versions.sha256, object, versions.size from versions
  join blocks on blocks.workspace = versions.workspace and blocks.version_id = versions.id and blocks.ordinal = 0
  where versions.workspace = ? and damaged = 0`;
const BY_HASH = `${SELECT} and versions.sha256 = ?`;
const PAGE = `${SELECT} and versions.id > ? order by versions.id limit ${CONTENTS_AT_ONCE}`;

/** The versions whose bytes are in storage now, at their size, and have not been found damaged. */
export async function contentsOf(
  database: Database,
  { key, metadata, content }: StoredWorkspace,
  { sha256s, after = '' }: ContentsQuery,
): Promise<Contents> {
  // The first read brings the database level with the log.
  await metadata.read(async () => {});
  const rows = await database.read(async (sql) => {
    if (!sha256s) return sql.all<Row>(PAGE, key, after);
    const found: Row[] = [];
    for (const sha256 of sha256s) found.push(...(await sql.all<Row>(BY_HASH, key, sha256)));
    return found;
  });
  const sizes = await content.sizesOf(rows.map(({ object }) => object));
  return {
    versions: rows
      .filter(({ object, size }) => sizes.get(object) === size)
      .map(({ versionId, sha256 }) => ({ versionId, sha256 })),
    next: sha256s ? null : (rows[CONTENTS_AT_ONCE - 1]?.versionId ?? null),
  };
}

/** That field of the versions on every page. */
export async function listContents(
  field: 'versionId' | 'sha256',
  page: (query: ContentsQuery) => Promise<Contents>,
): Promise<Set<string>> {
  const found = new Set<string>();
  for (let after: string | null = ''; after !== null; ) {
    const { versions, next }: Contents = await page(after ? { after } : {});
    for (const version of versions) found.add(version[field]);
    after = next;
  }
  return found;
}
