import { isDeleted } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import { belongsHere, markedFinding, sealedStampOf, stampOf } from '../marking.ts';
import type { Lookup } from './lookup.ts';
import { classifyOriginal, newIn, uploading } from './original.ts';
import { classifyPreview } from './preview.ts';
import { type FileStatus, type Hashed, held, type Subject } from './status.ts';

/** Finds a file's role from the file itself, and only then asks what the index and the library say. */
export function classify(lookup: Lookup, subject: Subject, waiting: Reason | null): FileStatus {
  if (waiting) return classifyWaiting(lookup, subject.file.path, waiting);
  if (!subject.fingerprint) return uploading(subject, newIn(subject.album));

  const hashed = subject as Hashed;
  const { path } = hashed.file;
  const { sha256, marking } = hashed.fingerprint;
  const asset = lookup.assetAt(path);
  const sealed = sealedStampOf(marking);
  const registered = (lookup.movedTo(path) ?? asset)?.previewSha256 === sha256;
  if (sealed && (registered || belongsHere(sealed, lookup.library)))
    return classifyPreview(lookup, hashed, sealed);

  // Bytes that the library keeps as a photo of their own were saved by a person's choice.
  const copy = lookup.library.best(sha256);
  const saved = copy !== undefined && !isDeleted(copy.version);
  const stamp = stampOf(marking);
  const stampNamesAsset = asset !== undefined && stamp?.hash === asset.identity;
  // Once the library's own copy of it is deleted, it is again only a changed preview.
  const hasOnlyOriginal = !saved && stamp !== undefined && lookup.library.best(stamp.hash) !== undefined;
  if (marking && (stampNamesAsset || hasOnlyOriginal || !copy))
    return held(lookup, hashed, markedFinding(marking, lookup.library));

  const former = lookup.previewLastAt(path);
  // The upload of a duplicate under another name does not answer for a file that is held.
  const awaitsAnswer = lookup.holdOn(sha256)?.kind === 'altered-preview';
  if (former && former.identity !== sha256 && (asset?.previewSha256 || !saved || awaitsAnswer)) {
    return held(lookup, hashed, {
      kind: 'altered-preview',
      evidence: { code: 'preview-replaced' },
      versionId: lookup.library.best(former.identity, former.versionId)?.version.id ?? null,
    });
  }
  return classifyOriginal(
    lookup,
    hashed,
    former?.identity === sha256 ? former : lookup.freedAt(path, sha256),
  );
}

export function classifyWaiting(lookup: Lookup, path: string, note: Reason): FileStatus {
  const asset = lookup.assetAt(path);
  const copy = asset && lookup.library.best(asset.identity, asset.versionId);
  return { role: 'waiting', difference: copy ? 'changed' : 'phone-only', state: 'local', copy, note };
}
