import { Argument, type Command } from 'commander';
import { ALBUMS_MODES, type AlbumsMode, LINKS_WARNING } from '../../shared/albums-mode.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { Settings } from '../../shared/settings.ts';
import { notEmpty } from '../arguments.ts';
import { changeLibrary } from '../change-library.ts';
import { columns } from '../format.ts';
import { inSession } from '../session.ts';
import { tell } from '../terminal.ts';

const numeric = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);

/** How each setting that is only a value is read from a word. */
const READERS = {
  previewEdge: numeric,
  keepDays: numeric,
  theme: (text) => text,
} satisfies Partial<Record<keyof Settings, (text: string) => unknown>>;

type Key = 'library' | 'albumsFolder' | keyof typeof READERS;
const KEYS = ['library', ...Object.keys(READERS), 'albumsFolder'] as Key[];

export function addSettings(program: Command): void {
  program
    .command('settings')
    .description('show the settings, or change one')
    .addArgument(new Argument('[key]', 'which setting').choices(KEYS))
    .argument('[value]', 'its new value', notEmpty)
    .option('--leave-behind', "change library even if some previews' originals cannot be copied to it")
    .action(
      (
        key: Key | undefined,
        text: string | undefined,
        { leaveBehind }: { leaveBehind?: boolean },
        command: Command,
      ) =>
        inSession(command, text === undefined ? 'read' : 'write', async ({ home, engine }) => {
          const { albumsModeOf, setAlbumsMode } = await import('../../main/service/home/albums-mode.ts');
          if (key !== undefined && text !== undefined) {
            if (key === 'library') await changeLibrary(home, text, leaveBehind);
            else if (key === 'albumsFolder') {
              const mode = albumsModeIn(text);
              await setAlbumsMode((await engine()).library, mode);
              if (mode === 'links') tell([`Warning: ${LINKS_WARNING}`]);
            } else home.saveSettings(await patchOf(key, text));
          }
          const settings = { ...home.settings(), albumsFolder: albumsModeOf(home) };
          const shown = key === undefined ? KEYS : [key];
          return {
            json: Object.fromEntries(shown.map((name) => [name, settings[name]])),
            text: () => columns(shown.map((name) => [name, String(settings[name] ?? 'not set')])),
          };
        }),
    );
}

function albumsModeIn(text: string): AlbumsMode {
  const mode = ALBUMS_MODES.find((each) => each === text);
  if (mode) return mode;
  throw new AlbumenError(
    'misuse',
    `albumsFolder cannot be "${text}".`,
    `Choose one of ${ALBUMS_MODES.join(', ')}.`,
  );
}

async function patchOf(key: keyof typeof READERS, text: string): Promise<Partial<Settings>> {
  const { settingsSchema } = await import('../../shared/settings.ts');
  const parsed = settingsSchema.shape[key].safeParse(READERS[key](text));
  if (parsed.success) return { [key]: parsed.data };
  throw new AlbumenError('misuse', `${key} cannot be "${text}".`, `${parsed.error.issues[0]?.message}.`);
}
