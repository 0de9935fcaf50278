import { type Copy, isUnapproved } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import { originalAsset } from '../asset.ts';
import type { PhoneContext } from '../context.ts';
import type { Done } from './job.ts';

export function alreadyThere(context: PhoneContext, path: string, copy: Copy): Done {
  const reason: Reason = { code: 'already-stored', album: copy.photo.album, name: copy.photo.name };
  return { outcome: 'already-there', reason, record: () => recordOriginal(context, path, copy) };
}

/** Until an edit is approved the index keeps the version that was edited, as the base of any further edit. */
export function recordOriginal({ index: { assets }, phone }: PhoneContext, path: string, copy: Copy): void {
  if (isUnapproved(copy.version)) return;
  assets.put(originalAsset(phone.info.id, path, copy, assets.at(phone.info.id, path)));
}
