import { captureTimeOf } from '../../media/capture-time.ts';
import type { Copy } from '../../shared/photo.ts';
import { RESCUED_ALBUM } from './catalogue.ts';
import type { Context } from './context.ts';
import { withRetries } from './failures.ts';
import { type Keeping, keepInLibrary } from './keep.ts';

export type Rescued = Omit<Keeping, 'describe'> & { name: string; mtime: number; source: string };

/** Makes a file a photo of its own, unless it is one already, and reads it back. The file itself is about to go. */
export async function rescue(context: Context, file: Rescued): Promise<Copy> {
  const { name, mtime, source } = file;
  const describe: Keeping['describe'] = async (content) => {
    const { captured, width, height } = await context.media.inspect(content, name);
    const time = captureTimeOf(captured, name, mtime);
    return {
      destination: { kind: 'photo', album: RESCUED_ALBUM, name, ...time },
      mtime,
      width,
      height,
      source,
    };
  };
  const best = (await context.follower.refresh()).best(file.sha256);
  const known = best?.version.state === 'current' ? best : undefined;
  const copy = await keepInLibrary(context, { ...file, describe }, known);
  await withRetries(context.sources, async () => context.library.protect?.(copy.version.id));
  return copy;
}
