import type { PhoneFile } from '../../../shared/phone.ts';
import type { RestoreAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { nameOf } from '../paths.ts';
import { rescue } from '../rescue.ts';
import { fetchVersion } from './download.ts';

/** Puts an original back in place of its preview, if it left one. */
export async function restore(context: JobContext, action: RestoreAction): Promise<Done> {
  const { path, sha256, starred } = action;
  const rescuedAs =
    action.rescue && action.file && sha256 ? await saveHeld(context, action.file, sha256) : undefined;
  const replaces = sha256 ? { path, sha256, starred, ...(action.rescue && { rescued: true }) } : undefined;
  const elsewhere = await fetchVersion(context, action, replaces);
  const file = { name: nameOf(action.asset.path), rescuedAs };
  return {
    outcome: 'copied',
    reason: elsewhere ? { code: 'restored-elsewhere', ...file, ...elsewhere } : { code: 'restored', ...file },
  };
}

async function saveHeld(context: JobContext, file: PhoneFile, sha256: string): Promise<string> {
  const { phone } = context;
  const { size, mtime } = file;
  const held = { name: nameOf(file.path), size, mtime, sha256, source: phone.info.name };
  const { photo } = await rescue(context, { ...held, read: () => phone.read(file) });
  return `${photo.album}/${photo.name}`;
}
