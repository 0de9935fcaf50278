import { type Db, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import type { Reason } from '../../shared/reasons.ts';
import { previewRefusals } from './schema.ts';

export interface PreviewRefusalStore {
  /** By version id. */
  at(edge: number): Map<string, Reason>;
  put(refusal: typeof previewRefusals.$inferSelect): void;
}

export function previewRefusalStore(db: Db): PreviewRefusalStore {
  const all = prepareSelect(db, previewRefusals, ['edge']);
  return {
    at: (edge) => new Map(all.all({ edge }).map(({ versionId, reason }) => [versionId, reason])),
    put: prepareUpsert(db, previewRefusals, [previewRefusals.versionId, previewRefusals.edge]),
  };
}
