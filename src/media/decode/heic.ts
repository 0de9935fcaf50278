import sharp, { type Sharp } from 'sharp';
import { heifLayoutOf, type Transform } from '../read/heif.ts';
import type { MediaFile } from '../read/media-file.ts';
import { type Tiles, withTiles } from './libheif.ts';
import { Refusal } from './refusal.ts';

/** A tile is decoded whole, and a picture that is not a grid is one tile. */
const MOST_TILE_PIXELS = 65e6;
const MOST_KEPT_PIXELS = 25e6;
/** The sum of a square with this side still fits in 16 bits. */
const LARGEST_FACTOR = 16;

/** A rectangle of pixels in a buffer: where its first is, and the steps to the right and down. */
interface View {
  width: number;
  height: number;
  origin: number;
  right: number;
  down: number;
}

/**
 * The picture as its container crops, turns and mirrors it. Each tile is averaged down as it is decoded, to no
 * less than twice `edge` where memory allows, so the whole is never held at full size.
 */
export function openHeic(file: MediaFile, edge: number, mostPixels: number): Sharp {
  return withTiles(file.read(0, file.size), (tiles) => {
    const { width, height, tileWidth, tileHeight } = tiles;
    if (width * height > mostPixels) throw new Refusal({ code: 'too-many-pixels', limit: mostPixels });
    if (tileWidth * tileHeight > MOST_TILE_PIXELS)
      throw new Refusal({ code: 'too-many-pixels', limit: MOST_TILE_PIXELS });
    const factor = Math.max(
      Math.min(Math.floor(Math.max(width, height) / edge / 2), LARGEST_FACTOR, width, height),
      Math.ceil(Math.sqrt((width * height) / MOST_KEPT_PIXELS)),
    );
    const [across, down] = [Math.floor(width / factor), Math.floor(height / factor)];
    const stored: View = { width: across, height: down, origin: 0, right: 3, down: across * 3 };
    const sums = sumsOf(tiles, factor, stored);
    const shown = heifLayoutOf(file).transforms.reduce((view, each) => applied(view, each, factor), stored);
    const raw = { width: shown.width, height: shown.height, channels: 3 } as const;
    return sharp(meansOf(sums, factor, shown), { raw });
  });
}

/** For each square of `factor` pixels a side, the sums of its red, green and blue. */
function sumsOf(tiles: Tiles, factor: number, { width, height }: View): Uint16Array {
  const sums = new Uint16Array(width * height * 3);
  const targets = Uint32Array.from({ length: width * factor }, (_, x) => Math.floor(x / factor) * 3);
  const { columns, rows, tileWidth, tileHeight } = tiles;
  if (columns * tileWidth < tiles.width || rows * tileHeight < tiles.height) throw new Error('Too few tiles');
  for (let tile = 0; tile < columns * rows; tile++) {
    const [column, row] = [tile % columns, Math.floor(tile / columns)];
    const [left, top] = [column * tileWidth, row * tileHeight];
    const right = Math.min(left + tileWidth, width * factor);
    const bottom = Math.min(top + tileHeight, height * factor);
    tiles.decode(column, row, (rgb, stride) => {
      if (stride < (right - left) * 3 || rgb.length < (bottom - top) * stride) throw new Error('Small tile');
      for (let y = top; y < bottom; y++) {
        const line = Math.floor(y / factor) * width * 3;
        for (let x = left, from = (y - top) * stride; x < right; x++, from += 3) {
          const to = line + (targets[x] as number);
          (sums[to] as number) += rgb[from] as number;
          (sums[to + 1] as number) += rgb[from + 1] as number;
          (sums[to + 2] as number) += rgb[from + 2] as number;
        }
      }
    });
  }
  return sums;
}

function meansOf(sums: Uint16Array, factor: number, view: View): Uint8ClampedArray {
  const { width, height, origin, right, down } = view;
  const means = new Uint8ClampedArray(width * height * 3);
  const share = 1 / factor ** 2;
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = origin + y * down; x < width; x++, from += right) {
      means[to++] = (sums[from] as number) * share;
      means[to++] = (sums[from + 1] as number) * share;
      means[to++] = (sums[from + 2] as number) * share;
    }
  }
  return means;
}

function applied(view: View, transform: Transform, factor: number): View {
  const { width, height, origin, right, down } = view;
  switch (transform.kind) {
    case 'turn':
      return {
        width: height,
        height: width,
        origin: origin + (width - 1) * right,
        right: down,
        down: -right,
      };
    case 'flop':
      return { ...view, origin: origin + (width - 1) * right, right: -right };
    case 'flip':
      return { ...view, origin: origin + (height - 1) * down, down: -down };
    case 'crop': {
      const [left, across] = span(width, transform.width / factor, transform.x / factor);
      const [top, high] = span(height, transform.height / factor, transform.y / factor);
      return { ...view, width: across, height: high, origin: origin + left * right + top * down };
    }
  }
}

/** The start and length of a part of `whole`, whose centre is `shift` from the middle. */
function span(whole: number, part: number, shift: number): [start: number, length: number] {
  const length = Math.min(Math.max(Math.floor(part), 1), whole);
  return [Math.min(Math.max(Math.floor((whole - length) / 2 + shift), 0), whole - length), length];
}
