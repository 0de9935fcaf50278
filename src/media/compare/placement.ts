import type { Landmark } from './landmarks.ts';

/** Takes a point of one picture to another: turned and scaled by `cos` and `sin`, then moved by `x` and `y`. */
export interface Placement {
  cos: number;
  sin: number;
  x: number;
  y: number;
}

interface Match {
  from: Landmark;
  to: Landmark;
}

/** Agreeing matches, at different spots, that make a placement worth checking. */
const LEAST_MATCHES = 5;
/** How far a match may be from a placement: in pixels of its level, in radians, and as a ratio of scales. */
const TOLERANCE = { distance: 2.5, angle: 0.5, scale: 1.4 };

export function place({ cos, sin, x, y }: Placement, fromX: number, fromY: number): [number, number] {
  return [x + cos * fromX - sin * fromY, y + sin * fromX + cos * fromY];
}

export function scaleOf({ cos, sin }: Placement): number {
  return Math.sqrt(cos * cos + sin * sin);
}

/** The placement that most lookalike landmarks agree on. */
export function findPlacement(part: Landmark[], whole: Landmark[]): Placement | null {
  if (whole.length === 0) return null;
  const matches = part.map((from) => ({ from, to: nearest(from, whole) }));
  let best: Match[] = [];
  for (const [index, first] of matches.entries()) {
    if (best.includes(first)) continue;
    const alike = matches.filter((match) => isAlike(match, first));
    for (const second of matches.slice(index + 1).filter((match) => alike.includes(match))) {
      const placement = fit([first, second]);
      if (!agrees(placement, first)) continue;
      const agreeing = alike.filter((match) => agrees(placement, match));
      if (agreeing.length > best.length) best = agreeing;
    }
  }
  // One blob is often found at several levels, and must not vote more than once.
  const spots = best.filter(
    ({ to }, index) =>
      !best.slice(0, index).some((other) => Math.hypot(other.to.x - to.x, other.to.y - to.y) < 4 * to.scale),
  );
  return spots.length >= LEAST_MATCHES ? fit(best) : null;
}

function nearest(landmark: Landmark, others: Landmark[]): Landmark {
  const { patch } = landmark;
  let best = landmark;
  let least = Number.POSITIVE_INFINITY;
  for (const other of others) {
    let distance = 0;
    // Most patches are already too distant after a few samples.
    for (let at = 0; at < patch.length && distance < least; at++) {
      const gap = (patch[at] as number) - (other.patch[at] as number);
      distance += gap * gap;
    }
    if (distance < least) {
      best = other;
      least = distance;
    }
  }
  return best;
}

/** Whether two matches imply about the same scale and turn. */
function isAlike(match: Match, other: Match): boolean {
  return implies(match, other.to.scale / other.from.scale, other.to.angle - other.from.angle);
}

function implies({ from, to }: Match, scale: number, angle: number): boolean {
  const ratio = to.scale / from.scale / scale;
  return (
    ratio < TOLERANCE.scale &&
    ratio > 1 / TOLERANCE.scale &&
    Math.cos(to.angle - from.angle - angle) > Math.cos(TOLERANCE.angle)
  );
}

function agrees(placement: Placement, match: Match): boolean {
  const [x, y] = place(placement, match.from.x, match.from.y);
  const isNear = (x - match.to.x) ** 2 + (y - match.to.y) ** 2 < (TOLERANCE.distance * match.to.scale) ** 2;
  return isNear && implies(match, scaleOf(placement), Math.atan2(placement.sin, placement.cos));
}

/** Least squares, trusting the landmarks of finer levels more. */
function fit(matches: Match[]): Placement {
  const total = (term: (match: Match) => number): number =>
    matches.reduce((sum, match) => sum + term(match) / match.to.scale ** 2, 0);
  const centre = (side: keyof Match): [number, number] => [
    total((match) => match[side].x) / total(() => 1),
    total((match) => match[side].y) / total(() => 1),
  ];
  const [[fromX, fromY], [toX, toY]] = [centre('from'), centre('to')];
  const spread = total(({ from }) => (from.x - fromX) ** 2 + (from.y - fromY) ** 2);
  const cos =
    total(({ from, to }) => (from.x - fromX) * (to.x - toX) + (from.y - fromY) * (to.y - toY)) / spread;
  const sin =
    total(({ from, to }) => (from.x - fromX) * (to.y - toY) - (from.y - fromY) * (to.x - toX)) / spread;
  return { cos, sin, x: toX - cos * fromX + sin * fromY, y: toY - sin * fromX - cos * fromY };
}
