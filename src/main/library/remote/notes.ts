import type { Notes } from '../../../store/core/notes.ts';
import type { Client } from './client.ts';

export function notesOn(client: Client): Notes {
  return {
    all: async () => (await client.call('notes', {})).notes,
    put: async ({ text, ...note }) =>
      void (await client.call('putNote', { ...note, base64: Buffer.from(text).toString('base64') })),
  };
}
