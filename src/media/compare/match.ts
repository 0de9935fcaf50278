import { correlation, difference, Grey } from './grey.ts';
import { landmarksOf, pyramidOf } from './landmarks.ts';
import { findPlacement, type Placement, place, scaleOf } from './placement.ts';

/** How a candidate relates to an original. */
export interface Likeness {
  /** `featureless`: the two look the same, but have too little in them to rule out a crop. */
  kind: 'whole' | 'part' | 'featureless';
  /** How much of the original's longer side the candidate's longer side spans. */
  span: number;
  /** It has detail beyond the original's edges, which no crop, turn or plain border gives. */
  showsMore?: boolean;
}

/** The longer side of the copies that are laid over each other. */
const OVERLAY_EDGE = 192;
/** The correlation needed to confirm a match of landmarks, and the correlation that is enough without one. */
const CONFIRMED = 0.7;
const CERTAIN = 0.92;
/** In grey levels: differences too small to see, in detail and in shade. */
const FAINT = 0.5;
const INVISIBLE = 3;
/** How much of the candidate must lie on the original. */
const LEAST_OVERLAP = 0.4;
/** A loose match cuts the frame into this many tiles along each side, and this share of them must agree. */
const TILES = 4;
const LEAST_AGREEMENT = 0.4;
/** In pixels of an overlay: how far the edge of a border shows as detail. */
const EDGE_REACH = 11;
/** In grey levels: the detail that compression leaves in a plain border. */
const NOISE = 0.05;
/** The share of an edit's area that may be detail from beyond the original. */
const MOST_BEYOND = 0.005;

/** Null for different pictures, and for a part too plain or too small to be found. */
export function likenessOf(candidate: Grey, original: Grey): Likeness | null {
  return asWhole(candidate, original) ?? asPart(candidate, original);
}

/**
 * For a picture that a filter or markup has changed too much for `likenessOf`. It asks only that a good
 * share of the frame agree, as it would between two shots from a tripod, so it needs other evidence beside it.
 */
export function looseLikenessOf(candidate: Grey, original: Grey): Likeness | null {
  for (const edge of [OVERLAY_EDGE, OVERLAY_EDGE / 3]) {
    const { reference, views } = overlaid(candidate, original, edge);
    const tiles = tilesOf(reference.detail());
    for (const view of views) {
      // A negative correlates as strongly as the picture itself.
      const agreeing = tilesOf(view.detail()).filter(
        (tile, at) => Math.abs(correlation(tile, tiles[at] as Float32Array)) > CONFIRMED,
      );
      if (agreeing.length >= tiles.length * LEAST_AGREEMENT) return { kind: 'whole', span: 1 };
    }
  }
  return null;
}

function tilesOf(picture: Grey): Float32Array[] {
  const [width, height] = [Math.ceil(picture.width / TILES), Math.ceil(picture.height / TILES)];
  return Array.from({ length: TILES * TILES }, (_, tile) => {
    const [left, top] = [(tile % TILES) * width, Math.floor(tile / TILES) * height];
    return Grey.from(width, height, (x, y) => picture.at(left + x, top + y)).pixels;
  });
}

/** A small copy of the original, and the candidate at that size in each orientation that fits. */
function overlaid(candidate: Grey, original: Grey, largest: number): { reference: Grey; views: Grey[] } {
  const edge = Math.min(largest, candidate.edge, original.edge);
  const reference = original.shrunk(edge);
  const views = orientationsOf(candidate.shrunk(edge))
    .filter(
      (view) => Math.abs(view.width - reference.width) <= 2 && Math.abs(view.height - reference.height) <= 2,
    )
    .map((view) => view.resampled(reference.width, reference.height));
  return { reference, views };
}

/** The common case, and the only one that works on patterns and plain pictures. */
function asWhole(candidate: Grey, original: Grey): Likeness | null {
  const { reference, views } = overlaid(candidate, original, OVERLAY_EDGE);
  const detail = reference.detail().pixels;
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
    const overlay = placement && overlayOf(part, whole, placement);
    if (overlay && fits(overlay)) {
      const span = (candidate.edge * scaleOf(placement)) / original.edge;
      return { kind: 'part', span, showsMore: showsMore(overlay) };
    }
  }
  return null;
}

/** The candidate's detail, and the original's beneath it, which is NaN near and beyond its edges. */
interface Overlay {
  upper: Grey;
  beneath: Grey;
}

function overlayOf(part: Grey[], whole: Grey[], placement: Placement): Overlay {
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
  });
  return { upper: upper.detail(), beneath: beneath.detail() };
}

/** Landmarks can agree by chance, so the pictures are laid over each other and must agree throughout. */
function fits({ upper, beneath }: Overlay): boolean {
  const overlaps = (_: number, at: number): boolean => !Number.isNaN(beneath.pixels[at]);
  const shared = beneath.pixels.filter(overlaps);
  return (
    shared.length > beneath.pixels.length * LEAST_OVERLAP &&
    correlation(upper.pixels.filter(overlaps), shared) > CONFIRMED
  );
}

function showsMore({ upper, beneath }: Overlay): boolean {
  const inside = upper.pixels.filter((_, at) => !Number.isNaN(beneath.pixels[at])).map(Math.abs);
  const typical = inside.sort()[inside.length >> 1] as number;
  const steps = [-EDGE_REACH, 0, EDGE_REACH];
  const beyond = upper.pixels.filter((detail, at) => {
    const [x, y] = [at % upper.width, Math.floor(at / upper.width)];
    const isOutside = (): boolean =>
      steps.every((dx) => steps.every((dy) => Number.isNaN(beneath.at(x + dx, y + dy))));
    return Math.abs(detail) > Math.max(typical, NOISE) && isOutside();
  });
  return beyond.length > upper.pixels.length * MOST_BEYOND;
}

function levelNear(pyramid: Grey[], edge: number): Grey {
  const distance = (level: Grey): number => Math.abs(Math.log(level.edge / edge));
  return pyramid.reduce((best, level) => (distance(level) < distance(best) ? level : best));
}

/** The four quarter turns, and their mirror images. */
export function orientationsOf(picture: Grey): Grey[] {
  const half = picture.turned().turned();
  return [picture, picture.turned(), half, half.turned()].flatMap((view) => [view, view.mirrored()]);
}
