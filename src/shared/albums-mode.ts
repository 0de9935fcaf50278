/**
 * What a library on a disk that cannot clone keeps under `Albums/`. `protected`: hard links, but copies of the
 * originals that no phone holds. `links`: always hard links. `off`: nothing, on any disk.
 */
export const ALBUMS_MODES = ['protected', 'links', 'off'] as const;

export type AlbumsMode = (typeof ALBUMS_MODES)[number];

export const LINKS_WARNING =
  'Unless the disk can clone files, a file in the Albums folder is then the original itself. A program that saves over it destroys the original, even when no phone has it any more.';
