/** A small greyscale picture. */
export class Grey {
  readonly width: number;
  readonly height: number;
  readonly pixels: Float32Array;

  constructor(width: number, height: number, pixels = new Float32Array(width * height)) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  static from(width: number, height: number, shade: (x: number, y: number) => number): Grey {
    const grey = new Grey(width, height);
    for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++) grey.pixels[at++] = shade(x, y);
    return grey;
  }

  get edge(): number {
    return Math.max(this.width, this.height);
  }

  /** Outside the picture, the nearest pixel. */
  at(x: number, y: number): number {
    const column = x < 0 ? 0 : x < this.width ? x : this.width - 1;
    const row = y < 0 ? 0 : y < this.height ? y : this.height - 1;
    return this.pixels[row * this.width + column] as number;
  }

  /** Between pixels, their weighted mean. */
  sample(x: number, y: number): number {
    const left = Math.floor(x);
    const top = Math.floor(y);
    const across = x - left;
    const upper = this.at(left, top) * (1 - across) + this.at(left + 1, top) * across;
    const lower = this.at(left, top + 1) * (1 - across) + this.at(left + 1, top + 1) * across;
    return upper + (lower - upper) * (y - top);
  }

  /** A Gaussian blur of one pixel. */
  blurred(): Grey {
    return this.#blurredAndTransposed().#blurredAndTransposed();
  }

  /** Without aliasing only if the picture is already blurred enough for it. */
  resampled(width: number, height: number): Grey {
    const [across, down] = [this.width / width, this.height / height];
    const result = new Grey(width, height);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++)
        result.pixels[at++] = this.sample((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5);
    }
    return result;
  }

  /** Within `edge` pixels, without aliasing. */
  shrunk(edge: number): Grey {
    const ratio = Math.max(0.5, edge / this.edge);
    const side = (length: number): number => Math.max(1, Math.round(length * ratio));
    const smaller = this.blurred().resampled(side(this.width), side(this.height));
    return smaller.edge > edge ? smaller.shrunk(edge) : smaller;
  }

  equals(other: Grey): boolean {
    const isSameSize = this.width === other.width && this.height === other.height;
    return isSameSize && this.pixels.every((shade, at) => shade === other.pixels[at]);
  }

  mirrored(): Grey {
    return Grey.from(this.width, this.height, (x, y) => this.at(this.width - 1 - x, y));
  }

  /** A quarter turn clockwise. */
  turned(): Grey {
    return Grey.from(this.height, this.width, (x, y) => this.at(y, this.height - 1 - x));
  }

  /** What a blur would take away: edges and texture, without brightness or gradual shading. */
  detail(): Grey {
    const smooth = this.blurred().blurred();
    return Grey.from(this.width, this.height, (x, y) => this.at(x, y) - smooth.at(x, y));
  }

  /** Blurs each row and writes it as a column, so that doing it twice blurs both ways. */
  #blurredAndTransposed(): Grey {
    const { width, height, pixels } = this;
    const result = new Float32Array(pixels.length);
    for (let y = 0; y < height; y++) {
      let farLeft = this.at(0, y);
      let left = farLeft;
      let centre = farLeft;
      let right = this.at(1, y);
      for (let x = 0; x < width; x++) {
        const farRight = pixels[y * width + Math.min(x + 2, width - 1)] as number;
        result[x * height + y] = (6 * centre + 4 * (left + right) + farLeft + farRight) / 16;
        farLeft = left;
        left = centre;
        centre = right;
        right = farRight;
      }
    }
    return new Grey(height, width, result);
  }
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** From -1 to 1, for two runs of detail. Blind to brightness and contrast. */
export function correlation(a: Float32Array, b: Float32Array): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** The root mean square of the differences. */
export function difference(a: Float32Array, b: Float32Array): number {
  return Math.sqrt(Math.max(0, dot(a, a) - 2 * dot(a, b) + dot(b, b)) / a.length);
}
