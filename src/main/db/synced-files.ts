import type { Database } from 'better-sqlite3';
import type { PhoneInfo } from '../../shared/phone.ts';
import { hashKeyOf } from './hashes.ts';
import type { CachedHash } from './schema.ts';

/** A cached hash that agrees with the asset at its path, and with this version in the library. */
export type SyncedFile = Pick<CachedHash, 'size' | 'mtime' | 'ctime' | 'sha256' | 'marking'> & {
  versionId: string;
};

/** One for each of a phone's assets, by path. Nothing can be written to the index while iterating. */
export type SyncedFiles = (
  phone: PhoneInfo,
  libraryId: string,
) => Iterable<[path: string, SyncedFile | null]>;

type Row = [string, string | null, number, number, number, string, string | null];

/**
 * The planner has no action and no index update for an unchanged file that meets these conditions:
 * an original where this phone has no pin, or an exact preview that is pinned. It is plain SQL because Drizzle
 * cannot give rows one at a time.
 */
const SYNCED_FILES = `
  select a.path, v.id, h.size, h.mtime, h.ctime, h.sha256, nullif(h.marking, 'null')
  from assets a
  left join hashes h on h.phone_id = :hashKey and h.path = a.path
  left join versions v on v.id = a.version_id and v.library_id = :libraryId
    and v.sha256 = a.identity and v.state = 'current' and not v.damaged
    and h.trusted and h.comparison = 'null' and not a.missing_confirmed
    and case a.state
      when 'uploaded' then
        a.preview_sha256 is null and h.sha256 = a.identity and h.marking = 'null' and a.restores = v.restores
        and not exists (select 1 from pins p where p.path = a.path and p.phone_id = a.phone_id)
      when 'preview' then
        h.sha256 = a.preview_sha256 and h.marking ->> 'sealed' and h.marking ->> '$.stamp.hash' = a.identity
        and a.restores = 0
        and exists (
          select 1 from pins p
          where p.version_id = v.id and p.library_id = v.library_id
            and p.phone_id = a.phone_id and p.preview_sha256 = h.sha256
        )
    end
  where a.phone_id = :phoneId
  order by a.path`;

export function prepareSyncedFiles(sqlite: Database): SyncedFiles {
  const query = sqlite.prepare<object, Row>(SYNCED_FILES).raw();
  return function* (phone, libraryId) {
    for (const row of query.iterate({ phoneId: phone.id, hashKey: hashKeyOf(phone), libraryId })) {
      const [path, versionId, size, mtime, ctime, sha256, marked] = row;
      const marking = marked && JSON.parse(marked);
      yield [path, versionId === null ? null : { versionId, size, mtime, ctime, sha256, marking }];
    }
  };
}
