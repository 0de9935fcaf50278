import { captureTimeOf } from '../../media/capture-time.ts';
import type { Copy } from '../../shared/photo.ts';
import type { Context } from './context.ts';
import { type Keeping, keepInLibrary } from './keep.ts';

const RESCUED_ALBUM = 'Rescued';

export type Rescued = Omit<Keeping, 'describe'> & { name: string; mtime: number; source: string };

/** Makes a file a photo of its own, unless it is one already, and reads it back. */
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
  return keepInLibrary(context, { ...file, describe }, best?.version.state === 'current' ? best : undefined);
}
