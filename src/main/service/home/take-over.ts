import { misuse } from '../../../shared/errors.ts';
import { takeOver } from '../../../store/disk/claims.ts';
import { Volume } from '../../../store/disk/volume.ts';
import { isServer } from './location.ts';

/** Ends other computers' claims on a library or a second copy, and returns their names. */
export function takeOverFolder(location: string): string[] {
  if (!isServer(location)) return takeOver(new Volume(location));
  const advice = 'Any number of computers can use it at once.';
  throw misuse(`${location} is a server, and needs no taking over.`, advice);
}
