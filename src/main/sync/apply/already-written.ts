import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { contentOf } from '../asset.ts';
import type { PhoneContext } from '../context.ts';
import { nameOf } from '../paths.ts';
import type { Done } from './job.ts';

/** The outcome of a write that reached the phone just before its run was cut off. Done again, it would seem stale. */
export async function alreadyWritten(
  { index, phone }: PhoneContext,
  action: Action,
): Promise<Done | undefined> {
  if (action.kind !== 'offload' && action.kind !== 'restore' && action.kind !== 'download') return undefined;
  const path =
    action.kind === 'offload'
      ? action.previewPath
      : action.kind === 'restore'
        ? action.asset.path
        : action.path;
  const asset = index.assets.at(phone.info.id, path);
  if (!asset) return undefined;
  const isPreview = asset.previewSha256 !== null;
  const isWanted =
    action.kind === 'offload'
      ? isPreview && (action.sha256 ?? asset.identity) === asset.identity
      : asset.versionId === action.versionId && isPreview === ('preview' in action && !!action.preview);
  if (!isWanted) return undefined;

  const hashes = await phone.hash([...new Set([path, action.path])]);
  if (hashes.get(path) !== contentOf(asset) || hashes.size > 1) return undefined;
  const name = nameOf(path);
  const { size } = asset;
  if (action.kind === 'offload')
    return { outcome: 'freed', reason: { code: 'offloaded', name }, freed: action.file.size - size };
  if (action.kind === 'restore') return { outcome: 'copied', reason: { code: 'restored', name } };
  const reason: Reason = isPreview
    ? { code: 'sent-preview', name: nameOf(action.asset.path) }
    : action.because;
  return { outcome: 'copied', reason, size };
}
