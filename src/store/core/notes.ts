// Notes are small texts that clients keep in a workspace. They are files of their own, with no record in the
// database, so a rebuild cannot lose them.

import { z } from 'zod';
import { parseJson } from '../../common/json.ts';
import { misuse } from '../../shared/errors.ts';

export const MAX_NOTE_LENGTH = 1_000_000;
const MAX_NOTES = 1000;
const MAX_TOTAL_LENGTH = 8 * MAX_NOTE_LENGTH;

export const noteSchema = z.object({
  key: z.string().regex(/^[a-z\d-]{1,64}$/),
  savedAt: z.int().min(0),
  text: z.string().max(MAX_NOTE_LENGTH),
});

export type Note = z.infer<typeof noteSchema>;

export interface Notes {
  all(): Promise<Note[]>;
  /** Does nothing if the note with that key is as new, or newer. */
  put(note: Note): Promise<void>;
}

/** One workspace's note files. */
export interface NoteFiles {
  readAll(): Promise<string[]>;
  /** Whole or not at all. */
  write(name: string, content: string): Promise<void>;
}

export function notesIn(files: NoteFiles): Notes {
  // A damaged file is passed over, and is written again by the client that made it.
  const all = async (): Promise<Note[]> =>
    (await files.readAll()).flatMap((content) => parseJson(content, noteSchema) ?? []);
  return {
    all,
    async put(given) {
      const { data: note } = noteSchema.safeParse(given);
      const held = await all();
      if (held.some(({ key, savedAt }) => key === given.key && savedAt >= given.savedAt)) return;
      const others = held.filter(({ key }) => key !== given.key);
      const length = others.reduce((sum, { text }) => sum + text.length, given.text.length);
      if (!note || others.length >= MAX_NOTES || length > MAX_TOTAL_LENGTH) {
        const cause = 'The note is malformed, or the library has no room for more notes.';
        throw misuse(cause, 'Forget the phones that are no longer used.');
      }
      await files.write(`${note.key}.json`, `${JSON.stringify(note)}\n`);
    },
  };
}

/** Gives the target each note that it lacks, or has older. */
export async function copyNotes(source: Notes | undefined, target: Notes | undefined): Promise<void> {
  if (!source || !target) return;
  const held = new Map((await target.all()).map(({ key, savedAt }) => [key, savedAt]));
  for (const note of await source.all())
    if (note.savedAt > (held.get(note.key) ?? -1)) await target.put(note);
}
