import type { Size } from '../read/still.ts';

// Drawn by hand from distances, so that it looks the same whatever fonts the computer has, or with none.

type Point = [x: number, y: number];
/** How far a point is outside a shape, in pixels; negative inside. */
type Shape = (x: number, y: number) => number;

/** Strokes through points of a grid 4 wide and 8 high. Each point is two digits, x then y. */
const GLYPHS: Record<string, string> = {
  0: '10 30 41 47 38 18 07 01 10',
  1: '11 20 28',
  2: '01 10 30 41 43 07 08 48',
  3: '01 10 30 41 43 34 24 34 45 47 38 18 07',
  4: '38 30 05 06 46',
  5: '40 00 03 33 44 47 38 18 07',
  6: '30 10 01 07 18 38 47 44 33 03',
  7: '00 40 41 18',
  8: '14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34',
  9: '18 38 47 41 30 10 01 04 15 45',
  ':': '23 23,27 27',
};
const ADVANCE = 6.5;

/** Paints a play button in the middle, with the duration under it, where a square crop keeps both. */
export function drawVideoBadge(rgb: Buffer, size: Size, seconds: number | null): void {
  const radius = Math.min(size.width, size.height) * 0.13;
  const [x, y] = [size.width / 2, size.height / 2];
  const paint = (shape: Shape, around: Point, reach: Point, grey: number, opacity: number): void => {
    const span = (centre: number, half: number, end: number): Point => [
      Math.max(0, Math.floor(centre - half)),
      Math.min(end, centre + half),
    ];
    const [left, right] = span(around[0], reach[0], size.width);
    const [top, bottom] = span(around[1], reach[1], size.height);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const cover = Math.min(1, 0.5 - shape(column, row)) * opacity;
        for (let at = (row * size.width + column) * 3, end = at + 3; cover > 0 && at < end; at++) {
          rgb[at] = rgb.readUInt8(at) * (1 - cover) + grey * cover;
        }
      }
    }
  };

  const disc = stroke(
    [
      [x, y],
      [x, y],
    ],
    radius,
  );
  const button: Point = [radius * 1.1, radius * 1.1];
  paint(disc, [x, y], button, 0, 0.55);
  paint((column, row) => Math.abs(disc(column, row)) - radius * 0.03, [x, y], button, 255, 1);
  paint(triangle([x, y], radius * 0.26), [x, y], button, 255, 1);
  if (seconds === null) return;

  const text = clock(seconds);
  const unit = radius / 24;
  const line = y + radius * 1.55;
  const half = ((text.length - 1) * ADVANCE * unit) / 2;
  paint(
    stroke(
      [
        [x - half, line],
        [x + half, line],
      ],
      unit * 8,
    ),
    [x, line],
    [half + unit * 9, unit * 9],
    0,
    0.55,
  );
  for (const [index, character] of [...text].entries()) {
    const centre = x - half + index * ADVANCE * unit;
    for (const path of GLYPHS[character]?.split(',') ?? []) {
      const points = path
        .split(' ')
        .map(
          ([across, down]): Point => [centre + (Number(across) - 2) * unit, line + (Number(down) - 4) * unit],
        );
      paint(stroke(points, unit * 0.7), [centre, line], [unit * 4, unit * 6], 255, 1);
    }
  }
}

function clock(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(
    whole < 3600 ? 1 : 0,
  );
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, '0')).join(':');
}

/** Equilateral and pointing right, with its sides `inset` from the centre. */
function triangle([centreX, centreY]: Point, inset: number): Shape {
  return (x, y) =>
    Math.max(centreX - x, (x - centreX) / 2 + (Math.abs(y - centreY) * Math.sqrt(3)) / 2) - inset;
}

/** A line with round ends through the points. */
function stroke(points: Point[], radius: number): Shape {
  const pieces = points.slice(1).map((to, index) => [points[index] as Point, to] as const);
  return (x, y) => {
    const distances = pieces.map(([[fromX, fromY], [toX, toY]]) => {
      const [dx, dy] = [toX - fromX, toY - fromY];
      const along = Math.min(
        1,
        Math.max(0, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1)),
      );
      return Math.hypot(x - fromX - along * dx, y - fromY - along * dy);
    });
    return Math.min(...distances) - radius;
  };
}
