import { isDeleted } from '../../../shared/photo.ts';
import { belongsHere, markedFinding, sealedStampOf, stampOf } from '../marking.ts';
import { judgeOriginal, uploading } from './original.ts';
import { judgePreview } from './preview.ts';
import type { Scene } from './scene.ts';
import { type Hashed, held, type Subject, type Verdict } from './verdict.ts';

/** Finds a file's role from the file itself, and only then asks what the index and the library say. */
export function judge(scene: Scene, subject: Subject, waiting: string | null): Verdict {
  if (waiting) return judgeWaiting(scene, subject, waiting);
  if (!subject.fingerprint) return uploading(subject, 'New on the phone.');

  const hashed = subject as Hashed;
  const { path } = hashed.file;
  const { sha256, marking } = hashed.fingerprint;
  const asset = scene.assetAt(path);
  const sealed = sealedStampOf(marking);
  const registered = (scene.movedTo(path) ?? asset)?.previewSha256 === sha256;
  if (sealed && (registered || belongsHere(sealed, scene.library)))
    return judgePreview(scene, hashed, sealed);

  // Bytes that the library keeps as a photo of their own were saved by a person's choice.
  const copy = scene.library.best(sha256);
  const saved = copy !== undefined && !isDeleted(copy.version);
  const stampNamesAsset = asset !== undefined && stampOf(marking)?.hash === asset.identity;
  if (marking && (stampNamesAsset || !copy))
    return held(scene, hashed, markedFinding(marking, scene.library));

  const former = scene.previewLastAt(path);
  if (former && former.identity !== sha256 && (asset?.previewSha256 || !saved)) {
    return held(scene, hashed, {
      kind: 'altered-preview',
      evidence:
        'A small preview was here, and this file is neither that preview nor its original. It is most likely the preview, edited or saved again.',
      versionId: scene.library.best(former.identity, former.versionId)?.version.id ?? null,
    });
  }
  return judgeOriginal(scene, hashed, former?.identity === sha256 ? former : undefined);
}

function judgeWaiting(scene: Scene, { file }: Subject, note: string): Verdict {
  const asset = scene.assetAt(file.path);
  const copy = asset && scene.library.best(asset.identity, asset.versionId);
  return { role: 'waiting', difference: copy ? 'changed' : 'phone-only', state: 'local', copy, note };
}
