import { tolerating } from '../../shared/errors.ts';
import type { LibraryLifecycle } from './library.ts';

/** For versions that no phone is known to hold. A failure stops nothing: the next plan names those of its phone again. */
export async function protectLater(library: LibraryLifecycle, versionIds: string[]): Promise<void> {
  if (versionIds.length === 0) return;
  await library.protectLater?.(versionIds).catch(tolerating());
}
