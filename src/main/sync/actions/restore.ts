import type { RestoreAction } from '../action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { digesting } from '../digest.ts';
import { stale } from '../failures.ts';
import { nameOf } from '../paths.ts';
import { fetchVersion } from './download.ts';

/** Puts an original back in place of its preview. */
export async function restore(context: JobContext, action: RestoreAction): Promise<Done> {
  const rescued = action.rescue
    ? ` The file that was there is saved at ${await rescue(context, action)}.`
    : '';
  await fetchVersion(context, action, { path: action.path, sha256: action.sha256 });
  return { outcome: 'copied', reason: `${nameOf(action.asset.path)} is back on the phone.${rescued}` };
}

async function rescue(context: JobContext, { file, sha256 }: RestoreAction): Promise<string> {
  const pulled = digesting(context.phone.read(file));
  const saved = await context.rescue(nameOf(file.path), pulled.bytes);
  if (pulled.sha256() !== sha256) throw stale('The file has changed since it was held.');
  return saved;
}
