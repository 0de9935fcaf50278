import { type Db, is } from '../../common/statements.ts';
import { confirmations } from './schema.ts';

export interface ConfirmationStore {
  has(sha256: string): boolean;
  put(sha256: string): void;
}

export function confirmationStore(db: Db): ConfirmationStore {
  const one = db.select().from(confirmations).where(is(confirmations.sha256, 'sha256')).prepare();
  return {
    has: (sha256) => one.get({ sha256 }) !== undefined,
    put: (sha256) => void db.insert(confirmations).values({ sha256 }).onConflictDoNothing().run(),
  };
}
