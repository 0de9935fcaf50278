/** Video formats bear the name of the ffmpeg demuxer that reads them. */
const VIDEO_FORMATS = ['mov', 'matroska', 'avi', 'mpegts', 'mpeg', 'asf', 'flv'] as const;

type StillFormat = 'jpeg' | 'png' | 'gif' | 'webp' | 'tiff' | 'heic' | 'avif' | 'jxl';

export type Format = StillFormat | (typeof VIDEO_FORMATS)[number] | 'unknown';

/** Each is tried, in order, on the start of the file read as Latin-1. */
const SIGNATURES: [Format, string][] = [
  ['jpeg', '\xff\xd8\xff'],
  ['png', '\x89PNG'],
  ['gif', 'GIF8[79]a'],
  ['webp', 'RIFF....WEBP'],
  ['tiff', 'II\\*\0|MM\0\\*'],
  ['jxl', '....JXL '],
  ['avif', '....ftyp(....){0,6}avi[fs]'],
  ['heic', '....ftyp(hei[cxms]|hev[cx]|mif1|msf1)'],
  // Canon's raw files are laid out like videos.
  ['unknown', '....ftypcrx '],
  ['mov', '....(ftyp|moov|mdat|wide)'],
  ['matroska', '\x1aE\xdf\xa3'],
  ['avi', 'RIFF....AVI '],
  ['mpegts', '(G.{187}){4}|(....G.{187}){4}'],
  ['mpeg', '\0\0\x01\xba'],
  ['asf', '0&\xb2u\x8ef\xcf\x11'],
  ['flv', 'FLV\x01'],
];
const PATTERNS = SIGNATURES.map(([format, signature]) => ({
  format,
  pattern: new RegExp(`^(?:${signature})`, 's'),
}));

export const HEAD_BYTES = 768;

/** Where a format's usual extension is not its name. */
const EXTENSIONS: Partial<Record<Format, string>> = {
  jpeg: '.jpg',
  mov: '.mp4',
  matroska: '.mkv',
  mpegts: '.mts',
  mpeg: '.mpg',
  asf: '.wmv',
};

/** Raw formats that are not TIFF. Like bitmaps, they are backed up but never decoded. */
const RAW_FORMATS = Object.entries({
  '.cr3': /^....ftypcrx /s,
  '.crw': /^II....HEAPCCDR/s,
  '.orf': /^(IIR[OS]|MMOR)/,
  '.raf': /^FUJIFILMCCD-RAW/,
  '.rw2': /^IIU\0/,
  '.mrw': /^\0MRM/,
  '.x3f': /^FOVb/,
});
const BITMAP = /^BM....\0{4}....[\f(48l|]\0{3}/s;
/** Sound alone, in a video's container. */
const SOUND = /^....ftyp(M4[ABP] |F4[AB] )/s;

function rawExtensionOf(head: Buffer): string | undefined {
  const start = head.toString('latin1', 0, 16);
  return RAW_FORMATS.find(([, pattern]) => pattern.test(start))?.[0];
}

export function isRaw(head: Buffer): boolean {
  return rawExtensionOf(head) !== undefined;
}

/** With its dot. Undefined for what is neither a photo nor a video. */
export function extensionByContent(head: Buffer): string | undefined {
  // Text can start like a video, as "The wide sea" does, but it has no zero byte.
  if (!head.subarray(0, HEAD_BYTES).includes(0)) return undefined;
  const format = formatOf(head);
  const start = head.toString('latin1', 0, 18);
  if (format === 'unknown') return BITMAP.test(start) ? '.bmp' : rawExtensionOf(head);
  return SOUND.test(start) ? undefined : (EXTENSIONS[format] ?? `.${format}`);
}

/** Only what is recognised here reaches a decoder, so none is handed an SVG or a playlist. */
export function formatOf(head: Buffer): Format {
  const start = head.toString('latin1', 0, HEAD_BYTES);
  return PATTERNS.find(({ pattern }) => pattern.test(start))?.format ?? 'unknown';
}

export function isVideo(format: Format): boolean {
  return VIDEO_FORMATS.some((video) => video === format);
}
