export type MediaKind = 'photo' | 'video';

const RAWS = new Set('dng cr2 cr3 nef nrw arw orf raf rw2 pef srw'.split(' '));
const PHOTOS = new Set([
  ...'jpg jpeg jpe jfif png gif webp bmp heic heif hif avif jxl tif tiff mpo insp'.split(' '),
  ...RAWS,
]);
const VIDEOS = new Set('mp4 m4v mov 3gp 3gpp 3g2 mkv webm avi mts m2ts ts mpg mpeg wmv flv insv'.split(' '));

/** Lower case, without the dot. */
export function extensionOf(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot < 0 || name.includes('/', dot) ? '' : name.slice(dot + 1).toLowerCase();
}

/** Without its last extension. */
export function stemOf(name: string): string {
  return name.replace(/\.[^./]+$/, '');
}

export function isRaw(name: string): boolean {
  return RAWS.has(extensionOf(name));
}

/** The formats that phones save screenshots in. Nothing tells a screenshot from another picture in them. */
export function isScreenshot(name: string): boolean {
  return ['png', 'webp'].includes(extensionOf(name));
}

/** Android's gallery goes by the extension too. */
export function mediaKindOf(name: string): MediaKind | undefined {
  const extension = extensionOf(name);
  if (PHOTOS.has(extension)) return 'photo';
  return VIDEOS.has(extension) ? 'video' : undefined;
}
