import { type Db, prepareSelect } from '../../common/statements.ts';
import { confirmations } from './schema.ts';

export interface ConfirmationStore {
  has(sha256: string): boolean;
  put(sha256: string): void;
}

export function confirmationStore(db: Db): ConfirmationStore {
  const one = prepareSelect(db, confirmations, ['sha256']);
  return {
    has: (sha256) => one.get({ sha256 }) !== undefined,
    put: (sha256) => void db.insert(confirmations).values({ sha256 }).onConflictDoNothing().run(),
  };
}
