import { type Random, seededRandom } from './random.ts';

interface Palette {
  zenith: string;
  horizon: string;
  sun: string;
  far: string;
  near: string;
  stars?: boolean;
}

const PALETTES: Palette[] = [
  { zenith: '#2f7fd1', horizon: '#d9eefa', sun: '#fffbe6', far: '#86a9cb', near: '#1d4a2c' },
  { zenith: '#3b3a7a', horizon: '#ffb26b', sun: '#fff1c2', far: '#b9708a', near: '#24173a' },
  { zenith: '#6f9fd0', horizon: '#ffd9c9', sun: '#fff8ea', far: '#b3a5c7', near: '#2c3d5c' },
  { zenith: '#091533', horizon: '#3f6a9c', sun: '#f2f5ff', far: '#2f5080', near: '#060d1f', stars: true },
  { zenith: '#3f9cc0', horizon: '#fdebc0', sun: '#fffdf0', far: '#e3a574', near: '#6b2c1c' },
  { zenith: '#7fb5b5', horizon: '#f1f3dc', sun: '#ffffff', far: '#9cbfae', near: '#12382f' },
  { zenith: '#c4506a', horizon: '#ffd47e', sun: '#fffadf', far: '#e08a66', near: '#3d1630' },
  { zenith: '#4b86c5', horizon: '#f7edd5', sun: '#fffbe8', far: '#a9b79a', near: '#4a4a14' },
  { zenith: '#5c8fc9', horizon: '#eef4fb', sun: '#ffffff', far: '#c3d4ea', near: '#27425f' },
  { zenith: '#1696c8', horizon: '#c9f5ee', sun: '#ffffe9', far: '#62b5b2', near: '#0c4a40' },
];

/** Scenes are drawn this high, whatever their size in pixels. */
const HEIGHT = 1000;
const RIDGE_STEPS = 256;

interface Scene {
  random: Random;
  palette: Palette;
  width: number;
}

/** An SVG of sky, hills, trees and often a lake. One seed and shape give one scene at every size. */
export function landscape(seed: number, width: number, height: number): string {
  const random = seededRandom(seed);
  const palette = random.pick(PALETTES);
  const scene = { random, palette, width: (HEIGHT * width) / height };
  const shore = random.between(0, 1) < 0.6 ? random.between(600, 740) : null;
  const sunX = random.between(0.15, 0.85) * scene.width;
  const land = hills(scene, shore ?? HEIGHT);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
      viewBox="0 0 ${scene.width} ${HEIGHT}" preserveAspectRatio="none">
    ${sky(scene, sunX, (shore ?? 800) - 150)}${land}
    ${shore === null ? '' : lake(scene, shore, sunX, land)}${foreground(scene)}</svg>`;
}

function sky({ random, palette, width }: Scene, sunX: number, horizon: number): string {
  const sun = `cx="${sunX}" cy="${random.between(0.25, 0.6) * horizon}"`;
  const star = (): string =>
    `<circle cx="${random.between(0, width)}" cy="${random.between(0, horizon)}" r="${random.between(0.5, 1.8)}" fill="#fff" opacity=".8"/>`;
  const cloud = (): string => {
    const [x, y] = [random.between(0, width), random.between(40, horizon * 0.8)];
    const puff = (): string =>
      `<ellipse cx="${x + random.between(-130, 130)}" cy="${y + random.between(-16, 16)}" rx="${random.between(50, 140)}" ry="${random.between(8, 26)}" fill="url(#glow)"/>`;
    return repeat(6, puff);
  };
  return `${gradient('sky', palette.zenith, palette.horizon)}
    <radialGradient id="glow"><stop stop-color="${palette.sun}" stop-opacity=".55"/>
      <stop offset="1" stop-color="${palette.sun}" stop-opacity="0"/></radialGradient>
    <rect width="${width}" height="${HEIGHT}" fill="${palette.horizon}"/>
    <rect width="${width}" height="${horizon}" fill="url(#sky)"/>
    ${palette.stars ? repeat(220, star) : repeat(random.between(2, 7), cloud)}
    <circle ${sun} r="220" fill="url(#glow)"/><circle ${sun} r="${random.between(26, 50)}" fill="${palette.sun}"/>`;
}

/** Ranges from the farthest, pale and jagged, to the nearest, dark and wooded. */
function hills(scene: Scene, foot: number): string {
  const { random, palette } = scene;
  const count = foot < HEIGHT ? 3 : 5;
  return repeat(count, (index) => {
    const nearness = index / count;
    const colour = mix(palette.far, palette.near, nearness);
    const base = foot * (0.6 + 0.48 * nearness - (count - 3) * 0.04);
    const line = ridge(scene, base, random.between(130, 230) * (1 - nearness * 0.8), 0.57 - nearness * 0.14);
    const wood = (): string => {
      const [x, y] = random.pick(line);
      return pine(random, x, y + random.between(3, 30), random.between(25, 75) * nearness);
    };
    return `${gradient(`hill${index}`, colour, mix(colour, palette.horizon, 0.35))}
      <path d="M0,${foot}L${line.join(' ')}V${foot}Z" fill="url(#hill${index})"/>
      <path d="${nearness > 0.3 ? repeat(130, wood) : ''}" fill="${mix(colour, palette.near, 0.25)}"/>`;
  });
}

function lake({ random, palette, width }: Scene, shore: number, sunX: number, land: string): string {
  const ripple = (x: number): string => {
    const depth = random.between(0, 1) ** 1.6;
    const length = random.between(10, 40 + 90 * depth);
    return `M${x - length / 2},${shore + depth * (HEIGHT - shore)}h${length}v${0.8 + depth * 1.6}h${-length}z`;
  };
  const water = `y="${shore}" width="${width}" height="${HEIGHT - shore}"`;
  return `${gradient('lake', palette.horizon, palette.zenith)}<rect ${water} fill="url(#lake)"/>
    <g transform="translate(0 ${shore * 1.7}) scale(1 -.7)">${land}</g>
    <rect ${water} fill="url(#lake)" fill-opacity=".45"/>
    <path d="${repeat(160, () => ripple(random.between(0, width)))}" fill="${palette.horizon}" fill-opacity=".3"/>
    <path d="${repeat(50, () => ripple(sunX + random.between(-45, 45)))}" fill="${palette.sun}" fill-opacity=".6"/>`;
}

function foreground(scene: Scene): string {
  const { random, palette, width } = scene;
  const line = ridge(scene, 965, 50, 0.5);
  const grove = random.pick([line.slice(0, 60), line.slice(-60)]);
  const tree = (): string => {
    const [x, y] = random.pick(grove);
    return pine(random, x, y + 15, random.between(110, 340));
  };
  const blade = (): string => {
    const [x, y] = random.pick(line);
    return `M${x + random.between(-3, 3)},${y + 4}l${random.between(-7, 7)},${-random.between(8, 26)}L${x + 3},${y + 4}z`;
  };
  return `<g fill="${palette.near}"><path d="M0,${HEIGHT}L${line.join(' ')}L${width},${HEIGHT}Z"/>
    <path d="${repeat(400, blade)}"/><path d="${repeat(random.between(2, 9), tree)}"/></g>`;
}

/** A skyline by midpoint displacement. */
function ridge(
  { random, width }: Scene,
  base: number,
  relief: number,
  roughness: number,
): [number, number][] {
  let heights = [random.between(-0.5, 0.5), random.between(-0.5, 0.5)];
  for (let reach = 0.8; heights.length <= RIDGE_STEPS; reach *= roughness) {
    heights = heights.flatMap((height, index, all) => {
      const next = all[index + 1];
      return next === undefined ? [height] : [height, (height + next) / 2 + random.between(-reach, reach)];
    });
  }
  return heights.map((height, index) => [(index * width) / RIDGE_STEPS, base + height * relief]);
}

function pine(random: Random, x: number, foot: number, height: number): string {
  const tiers = Math.ceil(3 + height / 22);
  const side = (direction: number): string[] =>
    Array.from({ length: tiers }, (_, tier) => {
      const down = (tier + 1) / tiers;
      const reach = direction * height * 0.2 * down * random.between(0.75, 1.2);
      const y = foot - height * (1 - down * 0.92);
      return [`${x + reach},${y}`, `${x + reach * (tier === tiers - 1 ? 0.1 : 0.4)},${y - height * 0.015}`];
    }).flat();
  return `M${x},${foot - height}L${side(1).join(' ')}V${foot}H${x - height * 0.02}L${side(-1).reverse().join(' ')}Z`;
}

function gradient(id: string, top: string, bottom: string): string {
  return `<linearGradient id="${id}" x2="0" y2="1"><stop stop-color="${top}"/><stop offset="1" stop-color="${bottom}"/></linearGradient>`;
}

function mix(from: string, to: string, share: number): string {
  const target = Buffer.from(to.slice(1), 'hex');
  const mixed = Buffer.from(from.slice(1), 'hex').map(
    (value, at) => value + (target.readUInt8(at) - value) * share,
  );
  return `#${Buffer.from(mixed).toString('hex')}`;
}

function repeat(count: number, draw: (index: number) => string): string {
  return Array.from({ length: Math.floor(count) }, (_, index) => draw(index)).join('');
}
