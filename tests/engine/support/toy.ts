// For tests of decisions that do not depend on pixels, which are slow to decode.
import { FULL_DETAIL, toyMedia, toyPhoto } from '../../support/toy-media.ts';
import { worldsWith } from './world.ts';

export const { linked, backedUp, offloaded } = worldsWith(toyMedia());

/** Large enough for a preview to be worth making, and each of another size. */
export const picture = (seed: number) => toyPhoto(seed, 2000 + seed);

/** An edit of `picture(seed)`, each of another size. */
export const editOf = (seed: number, edit = 1) => toyPhoto(seed, 3000 + 100 * edit + seed, FULL_DETAIL, edit);
