import { correlation, difference, Grey } from './grey.ts';
import { landmarksOf, pyramidOf } from './landmarks.ts';
import { findPlacement, type Placement, place, scaleOf } from './placement.ts';

/** How a candidate relates to an original. */
export interface Likeness {
  /** `featureless`: the two look the same, but have too little in them to rule out a crop. */
  kind: 'whole' | 'part' | 'featureless';
  /** How much of the original's longer side the candidate's longer side spans. */
  span: number;
}

/** The longer side of the copies that are laid over each other. */
const OVERLAY_EDGE = 192;
/** The correlation of detail that confirms what landmarks agree on, and that which suffices alone. */
const CONFIRMED = 0.7;
const CERTAIN = 0.92;
/** In grey levels: differences too small to see, in detail and in shade. */
const FAINT = 0.5;
const INVISIBLE = 3;
/** How much of the candidate must lie on the original. */
const LEAST_OVERLAP = 0.4;

/** Null for different pictures, and for a part too plain or too small to be found. */
export function likenessOf(candidate: Grey, original: Grey): Likeness | null {
  return asWhole(candidate, original) ?? asPart(candidate, original);
}

/** The common case, and the only one that works on patterns and plain pictures. */
function asWhole(candidate: Grey, original: Grey): Likeness | null {
  const edge = Math.min(OVERLAY_EDGE, candidate.edge, original.edge);
  const reference = shrunk(original, edge);
  const detail = reference.detail().pixels;
  const views = everyWayRound(shrunk(candidate, edge))
    .filter(
      (view) => Math.abs(view.width - reference.width) <= 2 && Math.abs(view.height - reference.height) <= 2,
    )
    .map((view) => view.resampled(reference.width, reference.height));

  for (const view of views) {
    const own = view.detail().pixels;
    if (correlation(own, detail) > CERTAIN) return { kind: 'whole', span: 1 };
    if (difference(own, detail) < FAINT && difference(view.pixels, reference.pixels) < INVISIBLE) {
      return { kind: 'featureless', span: 1 };
    }
  }
  return null;
}

function asPart(candidate: Grey, original: Grey): Likeness | null {
  const whole = pyramidOf(original);
  const landmarks = landmarksOf(whole, 1200);
  for (const view of [candidate, candidate.mirrored()]) {
    const part = pyramidOf(view);
    const placement = findPlacement(landmarksOf(part, 36), landmarks);
    if (placement && fits(part, whole, placement)) {
      return { kind: 'part', span: (candidate.edge * scaleOf(placement)) / original.edge };
    }
  }
  return null;
}

/** Landmarks can agree by chance, so the pictures are laid over each other and must agree throughout. */
function fits(part: Grey[], whole: Grey[], placement: Placement): boolean {
  const [[partBase], [wholeBase]] = [part as [Grey], whole as [Grey]];
  const edge = Math.min(OVERLAY_EDGE, partBase.edge * scaleOf(placement));
  const upper = levelNear(part, edge);
  const step = partBase.edge / upper.edge;
  const lower = levelNear(whole, wholeBase.edge / (step * scaleOf(placement)));
  const shrink = lower.edge / wholeBase.edge;
  const beneath = Grey.from(upper.width, upper.height, (column, row) => {
    const [x, y] = place(placement, (column + 0.5) * step, (row + 0.5) * step);
    const isInside = x >= 0 && y >= 0 && x <= wholeBase.width && y <= wholeBase.height;
    return isInside ? lower.sample(x * shrink - 0.5, y * shrink - 0.5) : Number.NaN;
  }).detail().pixels;
  const overlaps = (_: number, at: number): boolean => !Number.isNaN(beneath[at]);
  const shared = beneath.filter(overlaps);
  return (
    shared.length > beneath.length * LEAST_OVERLAP &&
    correlation(upper.detail().pixels.filter(overlaps), shared) > CONFIRMED
  );
}

function levelNear(pyramid: Grey[], edge: number): Grey {
  const distance = (level: Grey): number => Math.abs(Math.log(level.edge / edge));
  return pyramid.reduce((best, level) => (distance(level) < distance(best) ? level : best));
}

function shrunk(picture: Grey, edge: number): Grey {
  const ratio = Math.max(0.5, edge / picture.edge);
  const side = (length: number): number => Math.max(1, Math.round(length * ratio));
  const smaller = picture.blurred().resampled(side(picture.width), side(picture.height));
  return smaller.edge > edge ? shrunk(smaller, edge) : smaller;
}

/** The four quarter turns, and their mirror images. */
function everyWayRound(picture: Grey): Grey[] {
  const half = picture.turned().turned();
  return [picture, picture.turned(), half, half.turned()].flatMap((view) => [view, view.mirrored()]);
}
