import type { Left, Unworded, Warning } from '../../../shared/plan.ts';
import { type Reason, someOf } from '../../../shared/reasons.ts';
import { ownerFinder } from '../../../shared/sidecars.ts';
import { isStored } from '../../../store/core/sidecars.ts';
import type { UploadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { nameOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';

interface SidecarPlan {
  actions: UploadAction[];
  left: Unworded<Left>[];
  warnings: Unworded<Warning>[];
}

/** Sidecars are only ever copied. The index keeps no record of one, so none is freed, followed or offered for the trash. */
export function planSidecars(lookup: Lookup, classified: Classified[]): SidecarPlan {
  const { phone, index, library, capabilities } = lookup.snapshots;
  const plan: SidecarPlan = { actions: [], left: [], warnings: [] };
  const albums = phone.albums.filter(({ sidecars }) => sidecars);
  if (albums.length === 0) return plan;
  const statuses = new Map(classified.map(({ file, status }) => [file, status]));

  for (const { album, files, sidecars = [] } of albums) {
    const ownerOf = ownerFinder(files, ({ file }) => nameOf(file.path));
    for (const { file, trusted, fingerprint, waiting } of sidecars) {
      const { path, mtime } = file;
      const name = nameOf(path);
      const leave = (because: Reason, kind: Left['kind'] = 'ignored'): void =>
        void plan.left.push({ album: album.path, path, kind, because });
      const owner = ownerOf(name);
      const status = owner && statuses.get(owner.file);
      const photo = (status ? status.copy : library.copy(owner?.unchangedVersion ?? null))?.photo;
      const dependsOn = !photo && status?.action?.kind === 'upload' ? status.action.id : undefined;

      if (index.exclusions.hasFile(file)) leave({ code: 'left-out' });
      else if (!owner) leave({ code: 'sidecar-alone' });
      else if (!capabilities.sidecars) leave({ code: 'sidecar-not-kept' });
      else if (!fingerprint) leave(waiting ?? { code: 'unreadable' }, 'waiting');
      else if (!photo && !dependsOn) leave({ code: 'sidecar-waits' });
      else if (!isStored(photo && library.sidecar(photo.id, name), { name, mtime, ...fingerprint })) {
        plan.actions.push({
          ...baseAction('upload', path, file.size, { code: 'sidecar', name: nameOf(owner.file.path) }),
          file,
          trusted,
          libraryAlbum: album.libraryAlbum,
          sha256: fingerprint.sha256,
          sidecarOf: { path: owner.file.path, photoId: photo?.id },
          dependsOn,
        });
      }
    }
  }
  // Of two for one photo, the newer ends up current.
  plan.actions.sort((a, b) => a.file.mtime - b.file.mtime);
  const notKept = plan.left.filter(({ because }) => because.code === 'sidecar-not-kept');
  if (notKept.length > 0) {
    const names = someOf(notKept.map(({ path }) => nameOf(path)));
    plan.warnings.push({ kind: 'sidecars', because: { code: 'sidecars-not-kept', ...names } });
  }
  return plan;
}
