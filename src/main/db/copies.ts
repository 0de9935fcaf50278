import { and } from 'drizzle-orm';
import { type Db, is, isAmong, prepareDelete, prepareUpsert } from '../../common/statements.ts';
import { copyContents } from './schema.ts';

/** What each second copy was last seen to hold. */
export interface CopyStore {
  /** By SHA-256, when each was last hashed there: null if it was only seen at its size. */
  of(copyId: string): Map<string, number | null>;
  among(copyId: string, sha256s: readonly string[]): Map<string, number | null>;
  put(copyId: string, sha256s: readonly string[], hashedAt: number | null): void;
  remove(copyId: string, sha256s: readonly string[]): void;
  clear(copyId: string): void;
}

export function copyStore(db: Db): CopyStore {
  const { copyId, sha256, hashedAt } = copyContents;
  const ofCopy = is(copyId, 'copyId');
  const isNamed = and(ofCopy, isAmong(sha256, 'sha256s'));
  const all = db.select({ sha256, hashedAt }).from(copyContents).where(ofCopy).prepare();
  const among = db.select({ sha256, hashedAt }).from(copyContents).where(isNamed).prepare();
  const put = prepareUpsert(db, copyContents, [copyId, sha256]);
  const remove = db.delete(copyContents).where(isNamed).prepare();
  const clear = prepareDelete(db, copyContents, ['copyId']);
  return {
    of: (copyId) => new Map(all.values({ copyId }) as [string, number | null][]),
    among: (copyId, sha256s) =>
      new Map(among.values({ copyId, sha256s: JSON.stringify(sha256s) }) as [string, number | null][]),
    put(copyId, sha256s, hashedAt) {
      for (const sha256 of sha256s) put({ copyId, sha256, hashedAt });
    },
    remove: (copyId, sha256s) => void remove.run({ copyId, sha256s: JSON.stringify(sha256s) }),
    clear: (copyId) => void clear({ copyId }),
  };
}
