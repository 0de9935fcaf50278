import { createRequire } from 'node:module';

// libheif's JavaScript wrapper decodes only whole pictures, so its C functions are called directly.

/** Arguments are numbers and pointers. A function that can fail takes a pointer to its error first. */
type Libheif = Record<`_heif_${string}`, (...args: number[]) => number> & {
  _malloc(size: number): number;
  _free(pointer: number): void;
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
};

/** The main picture as it is stored, before any crop, turn or mirror. One that is not a grid is a single tile. */
export interface Tiles {
  columns: number;
  rows: number;
  tileWidth: number;
  tileHeight: number;
  /** The last column and row of tiles may reach past these. */
  width: number;
  height: number;
  /** `use` gets three bytes a pixel, which are valid until it returns. */
  decode(column: number, row: number, use: (rgb: Uint8Array, stride: number) => void): void;
}

const COLORSPACE_RGB = 1;
const CHROMA_INTERLEAVED_RGB = 10;
const CHANNEL_INTERLEAVED = 10;
/** In `heif_decoding_options`. */
const IGNORE_TRANSFORMATIONS = 1;
/** Room for any structure that libheif fills in. */
const STRUCT_BYTES = 256;

export function withTiles<T>(bytes: Uint8Array, use: (tiles: Tiles) => T): T {
  const heif: Libheif = createRequire(import.meta.url)('libheif-js/wasm-bundle');
  const call = (name: string, ...args: number[]): number =>
    (heif[`_heif_${name}`] as Libheif['_heif_'])(...args);
  // The heap's views are replaced whenever it grows, so none is kept.
  const word = (pointer: number, index = 0): number => heif.HEAPU32[pointer / 4 + index] ?? 0;
  const error = heif._malloc(2 * STRUCT_BYTES + bytes.length);
  if (!error) throw new Error('libheif is out of memory');
  const [result, input] = [error + STRUCT_BYTES, error + 2 * STRUCT_BYTES];
  const checked = (name: string, ...args: number[]): void => {
    call(name, error, ...args);
    if (word(error) !== 0) throw new Error(`libheif's ${name} failed with code ${word(error)}`);
  };
  const [context, options] = [call('context_alloc'), call('decoding_options_alloc')];
  let handle = 0;
  try {
    heif.HEAPU8.set(bytes, input);
    heif.HEAPU8[options + IGNORE_TRANSFORMATIONS] = 1;
    // Its own limits refuse a thousand tiles. The caller limits the pixels.
    checked('context_set_security_limits', context, call('get_disabled_security_limits'));
    checked('context_read_from_memory_without_copy', context, input, bytes.length, 0);
    checked('context_get_primary_image_handle', context, result);
    handle = word(result);
    checked('image_handle_get_image_tiling', handle, 0, result);
    return use({
      columns: word(result, 1),
      rows: word(result, 2),
      tileWidth: word(result, 3),
      tileHeight: word(result, 4),
      width: word(result, 5),
      height: word(result, 6),
      decode(column, row, useTile) {
        const format = [COLORSPACE_RGB, CHROMA_INTERLEAVED_RGB, options];
        checked('image_handle_decode_image_tile', handle, result, ...format, column, row);
        const image = word(result);
        try {
          const plane = call('image_get_plane_readonly', image, CHANNEL_INTERLEAVED, result) >>> 0;
          const [stride, height] = [word(result), call('image_get_height', image, CHANNEL_INTERLEAVED)];
          useTile(heif.HEAPU8.subarray(plane, plane + stride * height), stride);
        } finally {
          call('image_release', image);
        }
      },
    });
  } finally {
    if (handle) call('image_handle_release', handle);
    call('decoding_options_free', options);
    call('context_free', context);
    heif._free(error);
  }
}
