import type { Home } from '../main/service/home/home.ts';
import { isServer } from '../main/service/home/location.ts';
import { AlbumenError } from '../shared/errors.ts';
import { bytes, count, problemLines } from './format.ts';
import { showStatus, tell } from './terminal.ts';

/** Uses another library from now on, once it has the originals that phones hold only previews of. */
export async function changeLibrary(home: Home, location: string, leaveBehind = false): Promise<void> {
  const token = isServer(location) ? process.env.ALBUMEN_TOKEN?.trim() || undefined : undefined;
  const { copied, size, stranded } = await home.changeLibrary(
    { location, token, leaveBehind },
    { onProgress: (done, total) => showStatus(`Copying the originals of previews: ${done}/${total}`) },
  );
  if (copied > 0) tell([`Copied ${count(copied, 'original')} of previews, ${bytes(size)}, to that library.`]);
  tell(problemLines('These originals of previews could not be copied:', stranded));
  if (stranded.length === 0 || leaveBehind) return;
  throw new AlbumenError(
    'misuse',
    'The library was not changed, because those previews could no longer be restored.',
    'Mend the cause and try again, or add --leave-behind.',
  );
}
