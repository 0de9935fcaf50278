import { dot, type Grey } from './grey.ts';

/** A spot that can be recognised again after scaling, turning or a change of brightness. */
export interface Landmark {
  /** In pixels of the picture the pyramid was made from. */
  x: number;
  y: number;
  /** How many of those pixels make one at the level where it was found. */
  scale: number;
  angle: number;
  /** Its surroundings, turned by `angle`, with a mean of 0 and a length of 1. */
  patch: Float32Array;
}

const LEVEL_STEP = 2 ** (1 / 3);
const SMALLEST_LEVEL = 28;
/** A patch is this many samples across, this many pixels apart. */
const PATCH = 7;
const SPACING = 2.5;
const MARGIN = 8;
/** Only the strongest spot of each square this wide is kept, so that quiet areas have landmarks too. */
const CELL = 14;
/** Curvature below this is rounding noise. */
const FAINTEST = 0.01;

/** Ever smaller copies, all blurred alike. */
export function pyramidOf(picture: Grey): Grey[] {
  let level = picture.blurred().blurred().blurred();
  const levels = [level];
  for (
    let scale = LEVEL_STEP;
    Math.min(picture.width, picture.height) / scale >= SMALLEST_LEVEL;
    scale *= LEVEL_STEP
  ) {
    level = level.resampled(Math.round(picture.width / scale), Math.round(picture.height / scale)).blurred();
    levels.push(level);
  }
  return levels;
}

/** The strongest blobs of each level, up to `most` a level. */
export function landmarksOf(pyramid: Grey[], most: number): Landmark[] {
  const [base] = pyramid as [Grey];
  return pyramid.flatMap((level) =>
    blobsOf(level)
      .sort((a, b) => b.strength - a.strength)
      .slice(0, most)
      .map(({ x, y }) => {
        const angle = slopeAround(level, x, y);
        const scale = base.width / level.width;
        return {
          x: (x + 0.5) * scale,
          y: ((y + 0.5) * base.height) / level.height,
          scale,
          angle,
          patch: patchAround(level, x, y, angle),
        };
      }),
  );
}

interface Blob {
  x: number;
  y: number;
  strength: number;
}

function blobsOf(level: Grey): Blob[] {
  const blobs: Blob[] = [];
  for (let top = MARGIN; top < level.height - MARGIN; top += CELL) {
    for (let left = MARGIN; left < level.width - MARGIN; left += CELL) {
      const best = { x: 0, y: 0, strength: FAINTEST };
      for (let y = top; y < Math.min(top + CELL, level.height - MARGIN); y++) {
        for (let x = left; x < Math.min(left + CELL, level.width - MARGIN); x++) {
          const strength = curvature(level, x, y);
          if (strength > best.strength && isPeak(level, x, y, strength))
            Object.assign(best, { x, y, strength });
        }
      }
      if (best.strength > FAINTEST) blobs.push(best);
    }
  }
  return blobs;
}

/** The Hessian's determinant: high on spots and corners, and nil along a straight edge. */
function curvature({ pixels, width }: Grey, x: number, y: number): number {
  const shade = (dx: number, dy: number): number => pixels[(y + dy) * width + x + dx] as number;
  const across = shade(-1, 0) + shade(1, 0) - 2 * shade(0, 0);
  const down = shade(0, -1) + shade(0, 1) - 2 * shade(0, 0);
  const skew = (shade(1, 1) + shade(-1, -1) - shade(1, -1) - shade(-1, 1)) / 4;
  return across * down - skew * skew;
}

function isPeak(level: Grey, x: number, y: number, strength: number): boolean {
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) if (curvature(level, x + dx, y + dy) > strength) return false;
  }
  return true;
}

/** The direction in which the surroundings grow brighter. */
function slopeAround(level: Grey, x: number, y: number): number {
  let across = 0;
  let down = 0;
  for (let dy = -MARGIN; dy <= MARGIN; dy++) {
    for (let dx = -MARGIN; dx <= MARGIN; dx++) {
      const shade = Math.max(0, MARGIN * MARGIN - dx * dx - dy * dy) * level.at(x + dx, y + dy);
      across += dx * shade;
      down += dy * shade;
    }
  }
  return Math.atan2(down, across);
}

function patchAround(level: Grey, x: number, y: number, angle: number): Float32Array {
  const [cos, sin] = [Math.cos(angle) * SPACING, Math.sin(angle) * SPACING];
  const patch = new Float32Array(PATCH * PATCH).map((_, at) => {
    const across = (at % PATCH) - (PATCH - 1) / 2;
    const down = Math.floor(at / PATCH) - (PATCH - 1) / 2;
    return level.sample(x + across * cos - down * sin, y + across * sin + down * cos);
  });
  const mean = patch.reduce((sum, shade) => sum + shade) / patch.length;
  const centred = patch.map((shade) => shade - mean);
  const length = Math.sqrt(dot(centred, centred)) || 1;
  return centred.map((shade) => shade / length);
}
