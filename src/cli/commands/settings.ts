import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { AlbumenError } from '../../shared/errors.ts';
import type { Settings } from '../../shared/settings.ts';
import { columns } from '../format.ts';
import { inSession } from '../session.ts';

const numeric = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);

/** The settings a person chooses, and how each is read from a word. */
const READERS = {
  library: (text) => (text === 'default' ? null : text && resolve(text)),
  previewEdge: numeric,
  keepDays: numeric,
  theme: (text) => text,
} satisfies Partial<Record<keyof Settings, (text: string) => unknown>>;

type Key = keyof typeof READERS;
const KEYS = Object.keys(READERS) as Key[];

export function addSettings(program: Command): void {
  program
    .command('settings')
    .description('show the settings, or change one')
    .addArgument(new Argument('[key]', 'which setting').choices(KEYS))
    .argument('[value]', 'its new value')
    .action((key: Key | undefined, text: string | undefined, _options, command: Command) =>
      inSession(command, text === undefined ? 'read' : 'write', async ({ home }) => {
        if (key !== undefined && text !== undefined) home.saveSettings(await patchOf(key, text));
        const settings = home.settings();
        const shown = key === undefined ? KEYS : [key];
        return {
          json: Object.fromEntries(shown.map((name) => [name, settings[name]])),
          text: () => columns(shown.map((name) => [name, String(settings[name] ?? 'default')])),
        };
      }),
    );
}

async function patchOf(key: Key, text: string): Promise<Partial<Settings>> {
  const { settingsSchema } = await import('../../shared/settings.ts');
  const parsed = settingsSchema.shape[key].safeParse(READERS[key](text));
  if (parsed.success) return { [key]: parsed.data };
  throw new AlbumenError('misuse', `${key} cannot be "${text}".`, `${parsed.error.issues[0]?.message}.`);
}
