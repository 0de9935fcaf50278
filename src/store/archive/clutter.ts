// What storage servers, systems and photo programs leave in a tree. None of it is the person's own.

/** Lower case. Any name that begins with a dot is clutter too. */
const NAMES = new Set([
  // Synology and QNAP
  '@eadir',
  '@tmp',
  '@sharebin',
  '#recycle',
  '#snapshot',
  '@recycle',
  '@recently-snapshot',
  '@__thumb',
  '@transcode',
  // Other servers
  '~snapshot',
  'lost+found',
  'network trash folder',
  'temporary items',
  // Windows
  '$recycle.bin',
  'recycler',
  'system volume information',
  'thumbs.db',
  'ehthumbs.db',
  'desktop.ini',
  // macOS
  '__macosx',
  'icon\r',
  // Picasa and ZoomBrowser
  'picasa.ini',
  'zbthumbnail.info',
]);

/** Lightroom's previews, and a Synology's stand-ins for extended attributes. */
const ENDINGS = /\.lrdata$|@syno(eastream|resource)$/;

export function isClutter(name: string): boolean {
  const lower = name.toLowerCase();
  return name.startsWith('.') || NAMES.has(lower) || ENDINGS.test(lower);
}
