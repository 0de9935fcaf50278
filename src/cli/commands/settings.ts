import { Argument } from 'commander';
import { ALBUMS_MODES, type AlbumsMode, LINKS_WARNING } from '../../shared/albums-mode.ts';
import { misuse } from '../../shared/errors.ts';
import type { CommandCall } from '../../shared/ipc/commands.ts';
import type { Settings } from '../../shared/settings.ts';
import { PLAIN } from '../../shared/validation.ts';
import { notEmpty } from '../arguments.ts';
import { bytes, columns, count, problemLines } from '../format.ts';
import type { Answer } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showProgress, tell } from '../terminal.ts';
import { tellShortfall, warnOfUnusedCopies } from './copies.ts';

const numeric = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);

/** How each setting that is only a value is read from a word. */
const READERS = {
  previewEdge: numeric,
  freeScreenshots: (text) => switchIn('freeScreenshots', text),
  freeRaws: (text) => text,
  keepDays: numeric,
  copiesBeforeFreeing: numeric,
  theme: (text) => text,
} satisfies Partial<Record<keyof Settings, (text: string) => unknown>>;

type Key = 'library' | 'albumsFolder' | 'startAtLogin' | keyof typeof READERS;
const KEYS = ['library', ...Object.keys(READERS), 'albumsFolder', 'startAtLogin'] as Key[];

export function addSettings(program: Subcommand): void {
  program
    .command('settings')
    .description('show the settings, or change one')
    .addArgument(new Argument('[key]', 'which setting').choices(KEYS))
    .argument('[value]', 'its new value', notEmpty)
    .option('--leave-behind', "change library even if some previews' originals cannot be copied to it")
    .onService(({ args }) => args.length > 1, showOrChange);
}

async function showOrChange(
  call: CommandCall,
  key: Key | undefined,
  text: string | undefined,
  { leaveBehind }: { leaveBehind?: boolean },
): Promise<Answer> {
  if (key !== undefined && text !== undefined) {
    if (key === 'library') await changeLibrary(call, text, leaveBehind);
    else if (key === 'startAtLogin') await call('app.setStartAtLogin', switchIn(key, text));
    else if (key === 'albumsFolder') {
      const mode = albumsModeIn(text);
      await call('library.setAlbumsMode', mode);
      if (mode === 'links') tell([`Warning: ${LINKS_WARNING}`]);
    } else await call('app.save', await patchOf(key, text));
    // The setting stands even if the library is away.
    if (key === 'copiesBeforeFreeing' && Number(text) > 1)
      await call('copies.list').then(tellShortfall, () => {});
  }
  const settings = await call('settings.all');
  const shown = key === undefined ? KEYS : [key];
  return {
    json: Object.fromEntries(shown.map((name) => [name, settings[name]])),
    text: () => columns(shown.map((name) => [name, String(settings[name] ?? 'not set')])),
  };
}

async function changeLibrary(call: CommandCall, location: string, leaveBehind?: boolean): Promise<void> {
  const { changed, copied, size, notCopied, warnings } = await call(
    'library.changeTo',
    { location, leaveBehind },
    showProgress('Copying the originals of previews:'),
  );
  if (copied > 0) tell([`Copied ${count(copied, 'original')} of previews, ${bytes(size)}, to that library.`]);
  tell(problemLines('These originals of previews could not be copied:', notCopied));
  tell(warnings.map((warning) => `Warning: ${warning}`));
  if (changed) return warnOfUnusedCopies(call);
  throw misuse(
    'The library was not changed, because those previews could no longer be restored.',
    'Mend the cause and try again, or add --leave-behind.',
  );
}

function switchIn(key: string, text: string): boolean {
  if (['on', 'true', 'off', 'false'].includes(text)) return text === 'on' || text === 'true';
  throw misuse(`${key} cannot be "${text}".`, 'Choose on or off.');
}

function albumsModeIn(text: string): AlbumsMode {
  const mode = ALBUMS_MODES.find((each) => each === text);
  if (mode) return mode;
  throw misuse(`albumsFolder cannot be "${text}".`, `Choose one of ${ALBUMS_MODES.join(', ')}.`);
}

async function patchOf(key: keyof typeof READERS, text: string): Promise<Partial<Settings>> {
  const { settingsSchema } = await import('../../shared/settings.ts');
  const parsed = settingsSchema.shape[key].safeParse(READERS[key](text), PLAIN);
  if (parsed.success) return { [key]: parsed.data };
  throw misuse(`${key} cannot be "${text}".`, `${parsed.error.issues[0]?.message}.`);
}
