import type { AlbumsMode } from '../../../shared/albums-mode.ts';
import { misuse } from '../../../shared/errors.ts';
import { readMode } from '../../../store/albums/mode.ts';
import { Volume } from '../../../store/disk/volume.ts';
import type { LibraryLifecycle } from '../../sync/library.ts';
import type { Home } from './home.ts';

/** Of the library in use, which need not be open. Null for one on a server. */
export function albumsModeOf(home: Home): AlbumsMode | null {
  const { location, onServer } = home.libraryLocation();
  return onServer ? null : readMode(new Volume(location));
}

export function setAlbumsMode(library: LibraryLifecycle, mode: AlbumsMode): Promise<void> {
  if (library.setAlbumsMode) return library.setAlbumsMode(mode);
  throw misuse(
    `${library.location} has no Albums folder that this computer can change.`,
    'For an Albumen server, change the setting on the server, with ALBUMEN_LIBRARY set to its data folder.',
  );
}
