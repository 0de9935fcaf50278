import type { Database } from 'better-sqlite3';
import type { Marking } from '../sync/media.ts';

/** An asset's path, and its cached hash if that, the asset and the library all agree. */
export type Agreement =
  | [path: string, versionId: null]
  | [
      path: string,
      versionId: string,
      size: number,
      mtime: number,
      ctime: number,
      sha256: string,
      marking: Marking,
    ];

/** Of each of a phone's assets, by path. Nothing can be written to the index until the last has been taken. */
export type Agreements = (phoneId: string, libraryId: string) => Iterable<Agreement>;

/**
 * These are the conditions on which the planner has nothing to do for an unchanged file, or to record of it:
 * an original where this phone has no pin, or an exact preview that is pinned. Plain SQL, because building
 * an object for each row would take longer than the whole query.
 */
const AGREEMENTS = `
  select a.path, v.id, h.size, h.mtime, h.ctime, h.sha256, nullif(h.marking, 'null')
  from assets a
  left join hashes h on h.phone_id = a.phone_id and h.path = a.path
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

export function prepareAgreements(sqlite: Database): Agreements {
  const query = sqlite.prepare<object, unknown[]>(AGREEMENTS).raw();
  return function* (phoneId, libraryId) {
    for (const row of query.iterate({ phoneId, libraryId })) {
      row[6] &&= JSON.parse(row[6] as string);
      yield row as Agreement;
    }
  };
}
