import { posix } from 'node:path';
import { extensionOf, isRaw, isScreenshot, mediaKindOf } from '../../shared/media-kind.ts';

export const MAX_NAME_BYTES = 255;
/** Previews are looked for among `.jpg` and `.jpeg` files, so a JPEG with a rarer extension changes its name too. */
const CONVERTED = ['heic', 'heif', 'hif', 'jpe', 'jfif'];

export function isJpeg(name: string): boolean {
  return ['jpg', 'jpeg'].includes(extensionOf(name));
}

/** Undefined for formats that have no preview. The old extension stays, so a.heic and a.mp4 get different names. */
export function previewNameOf(name: string): string | undefined {
  if (isJpeg(name)) return name;
  const converts =
    CONVERTED.includes(extensionOf(name)) ||
    isScreenshot(name) ||
    isRaw(name) ||
    mediaKindOf(name) === 'video';
  return converts ? `${name}.jpg` : undefined;
}

/** What an original is called when it returns. It follows a preview that has been renamed. */
export function originalNameOf(previewName: string, nameAtOffload: string): string {
  if (isJpeg(nameAtOffload) || extensionOf(previewName) === extensionOf(nameAtOffload)) return previewName;
  const stem = posix.parse(previewName).name;
  return extensionOf(stem) === extensionOf(nameAtOffload) ? stem : stem + posix.extname(nameAtOffload);
}

/** A library photo's name as Android's storage allows it, numbered from the second `attempt` on, with `spare` bytes to add to. */
export function downloadNameOf(name: string, attempt: number, spare = 0): string {
  const { name: stem, ext } = posix.parse(name.replace(/^\.|["*/:<>?\\|\p{Cc}]/gu, '_'));
  const ending = attempt > 1 ? ` (${attempt})${ext}` : ext;
  const room = new Uint8Array(Math.max(0, MAX_NAME_BYTES - spare - Buffer.byteLength(ending)));
  return stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + ending;
}
