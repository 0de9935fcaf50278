import { firstOperationOf, isStored, sidecarCommit } from '../../../store/core/sidecars.ts';
import type { UploadAction } from '../../db/action.ts';
import type { Job } from '../../db/jobs.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { digesting } from '../digest.ts';
import { stale } from '../failures.ts';
import { nameOf } from '../paths.ts';

/** Stores a sidecar with its photo, or as a new version of the one that the photo has. */
export async function uploadSidecar(
  context: JobContext,
  { id, action }: Job<UploadAction>,
  of: NonNullable<UploadAction['sidecarOf']>,
): Promise<Done> {
  const { index, library, phone, follower } = context;
  const { catalogue } = follower;
  const { file, because } = action;
  const asset = index.assets.at(phone.info.id, of.path);
  const owner = of.photoId
    ? catalogue.photo(of.photoId)
    : asset && catalogue.best(asset.identity, asset.versionId)?.photo;
  if (!owner) return { outcome: 'skipped', reason: { code: 'sidecar-waits' } };

  const name = nameOf(file.path);
  const first = firstOperationOf(owner.id, name);
  return context.byContent.run(first, async () => {
    const pulled = digesting(context.meter(phone.read(file)));
    const staged = await library.stage(pulled.bytes, file.size);
    try {
      const found = { name, sha256: pulled.sha256(), mtime: file.mtime };
      if (found.sha256 !== action.sha256) throw stale('file-changed');
      const stored = (await library.receipt(first))?.photo ?? catalogue.sidecar(owner.id, name);
      if (isStored(stored, found)) return { outcome: 'already-there', reason: because };
      const { checksum } = await staged.commit(
        sidecarCommit(owner, stored, found, { operationId: id, source: phone.info.name }),
      );
      // Another computer may have stored its own first. The next plan has this one again.
      if (checksum !== found.sha256) throw stale('plan-changed');
      return { outcome: 'copied', reason: because };
    } finally {
      await staged.release();
    }
  });
}
