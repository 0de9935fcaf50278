import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { causeOf, misuse } from '../../../shared/errors.ts';
import { DEFAULT_SETTINGS, type Settings, settingsSchema } from '../../../shared/settings.ts';
import { PLAIN, problemIn } from '../../../shared/validation.ts';
import { writeJson } from './json-file.ts';

export class SettingsFile {
  current: Settings;
  readonly #file: string;

  constructor(dir: string) {
    this.#file = join(dir, 'settings.json');
    this.current = readSettings(this.#file);
  }

  save(patch: Partial<Settings>): Settings {
    const parsed = settingsSchema.loose().safeParse({ ...this.current, ...patch }, PLAIN);
    if (!parsed.success) throw misuse(problemIn(parsed.error), 'Nothing was changed.');
    writeJson(this.#file, parsed.data);
    this.current = parsed.data;
    return this.current;
  }
}

/** Missing keys take their defaults. Unknown ones, from a later version, are kept. */
function readSettings(file: string): Settings {
  if (!existsSync(file)) return DEFAULT_SETTINGS;
  try {
    const saved: object = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    return settingsSchema.loose().parse({ ...DEFAULT_SETTINGS, ...saved }, PLAIN);
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? problemIn(error)
        : error instanceof SyntaxError
          ? 'It is not valid JSON.'
          : `It cannot be read: ${causeOf(error)}.`;
    throw misuse(`${file} cannot be used. ${cause}`, 'Correct it, or delete it to start from the defaults.');
  }
}
