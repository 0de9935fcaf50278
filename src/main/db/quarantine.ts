import { type Db, given, is, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { type Hold, quarantine, type Standing } from './schema.ts';

export interface QuarantineStore {
  /** Oldest first, those left out included. */
  all(standing?: Standing): Hold[];
  /** The contents of the retagged previews that a person has kept as previews. */
  keptOn(phoneId: string): Set<string>;
  idOf(phoneId: string, sha256: string): string | undefined;
  /** Takes the place of any hold on the same content on that phone. */
  put(hold: Hold, standing?: Standing): void;
  /** Takes a hold's file and finding, and leaves what a person has decided about it. */
  follow(hold: Hold): void;
  remove(id: string): void;
}

export function quarantineStore(db: Db): QuarantineStore {
  const all = prepareSelect(db, quarantine, ['standing'], quarantine.heldAt, quarantine.sha256);
  const ofPhone = prepareSelect(db, quarantine, ['phoneId', 'standing']);
  const withContent = prepareSelect(db, quarantine, ['phoneId', 'sha256']);
  const put = prepareUpsert(db, quarantine, [quarantine.phoneId, quarantine.sha256]);
  const remove = prepareDelete(db, quarantine, ['id']);
  const follow = db
    .update(quarantine)
    .set({
      file: given('file'),
      kind: given('kind'),
      evidence: given('evidence'),
      versionId: given('versionId'),
    })
    .where(is(quarantine.id, 'id'))
    .prepare();
  return {
    all: (standing = 'held') => all.all({ standing }).map(({ standing: _, ...hold }) => hold),
    keptOn: (phoneId) => new Set(ofPhone.all({ phoneId, standing: 'kept' }).map(({ sha256 }) => sha256)),
    idOf: (phoneId, sha256) => withContent.get({ phoneId, sha256 })?.id,
    put: (hold, standing = 'held') => put({ ...hold, standing }),
    follow: ({ id, file, kind, evidence, versionId }) =>
      void follow.run({
        id,
        kind,
        versionId,
        file: JSON.stringify(file),
        evidence: JSON.stringify(evidence),
      }),
    remove: (id) => void remove({ id }),
  };
}
