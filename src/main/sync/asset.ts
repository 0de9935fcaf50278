import { cameOverMtp } from '../../shared/mtp.ts';
import type { Copy } from '../../shared/photo.ts';
import type { Asset } from '../db/schema.ts';
import type { Catalogue } from './catalogue.ts';

/** A file that holds this version's own bytes. What was decided about the same bytes `before` carries over. */
export function originalAsset(phoneId: string, path: string, copy: Copy, before?: Asset): Asset {
  const same = before?.identity === copy.version.sha256 ? before : undefined;
  return {
    ...newAsset(phoneId, path, copy.version.sha256, copy.version.size),
    state: 'uploaded',
    versionId: copy.version.id,
    restores: copy.photo.restores,
    origin: same?.origin ?? 'phone',
    kept: same !== undefined && (same.kept || same.previewSha256 !== null),
    refusal: same?.refusal ?? null,
  };
}

export function newAsset(phoneId: string, path: string, identity: string, size: number): Asset {
  return {
    phoneId,
    path,
    identity,
    size,
    state: 'local',
    versionId: null,
    previewSha256: null,
    origin: 'phone',
    kept: false,
    restores: 0,
    declinedSha256: null,
    refusal: null,
    missingConfirmed: false,
  };
}

/** The SHA-256 of the file itself. */
export function contentOf(asset: Asset): string {
  return asset.previewSha256 ?? asset.identity;
}

/** Whether MTP is known to show this file while it is there, so that its record may go once it does not. */
export function showsOverMtp(library: Catalogue, asset: Asset): boolean {
  if (asset.previewSha256 || asset.kept || asset.origin !== 'phone') return false;
  const copy = library.best(asset.identity, asset.versionId);
  return copy !== undefined && cameOverMtp(copy.version);
}
