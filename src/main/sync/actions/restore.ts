import type { RestoreAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { nameOf } from '../paths.ts';
import { rescue } from '../rescue.ts';
import { fetchVersion } from './download.ts';

/** Puts an original back in place of its preview. */
export async function restore(context: JobContext, action: RestoreAction): Promise<Done> {
  const rescuedAs = action.rescue ? await saveHeld(context, action) : undefined;
  const replaces = {
    path: action.path,
    sha256: action.sha256,
    starred: action.starred,
    ...(action.rescue && { rescued: true }),
  };
  const elsewhere = await fetchVersion(context, action, replaces);
  const file = { name: nameOf(action.asset.path), rescuedAs };
  return {
    outcome: 'copied',
    reason: elsewhere ? { code: 'restored-elsewhere', ...file, ...elsewhere } : { code: 'restored', ...file },
  };
}

async function saveHeld(context: JobContext, { file, sha256 }: RestoreAction): Promise<string> {
  const { phone } = context;
  const { size, mtime } = file;
  const held = { name: nameOf(file.path), size, mtime, sha256, source: phone.info.name };
  const { photo } = await rescue(context, { ...held, read: () => phone.read(file) });
  return `${photo.album}/${photo.name}`;
}
