import type { CopySecret } from '../../../shared/copies.ts';
import { copyKindOf } from '../../../shared/copy-kind.ts';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { commandCalls, OnProgress } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { isServer, normaliseLocation } from '../home/location.ts';
import type { Command } from './command.ts';

export function copyHandlers(command: Command, onProgress: OnProgress): Handlers<typeof commandCalls.copies> {
  const { service, caller, signal } = command;
  const { session, copies } = service;

  function locate(typed: string): string {
    if (copyKindOf(typed) === 'bucket') return typed;
    const location = normaliseLocation(typed, 'A second copy');
    return isServer(location) ? location : command.locateLibrary(typed);
  }

  /** A token that is meant for the library's server is never sent to another. */
  function libraryFreeToken(): CopySecret {
    if (caller.token && !session.home.libraryLocation().onServer) return { token: caller.token };
    const advice = 'Set ALBUMEN_COPY_TOKEN to an owner’s token for a workspace that is only for this copy.';
    throw misuse('A second copy on a server needs a token.', advice);
  }

  /** An id, or else a place as it was typed. */
  async function named(typed: string): Promise<string> {
    const engine = await command.engine();
    const isId = [...engine.copies.entries(), ...engine.copies.unused()].some(({ id }) => id === typed);
    return isId ? typed : engine.copies.find(locate(typed)).id;
  }

  return {
    'copies.addAt': async ({ location: typed, secret, archives }) => {
      const location = locate(typed);
      await command.engine();
      return copies.add(location, {
        secret: isServer(location) ? (secret ?? libraryFreeToken()) : secret,
        raise: false,
        archives,
      });
    },
    'copies.updateNow': async ({ which, thorough }) => {
      const all = (await command.engine()).copies.entries().map(({ id }) => id);
      const wanted = (which === undefined ? all : [await named(which)]).map((id) => ({ id, thorough }));
      const updated = await copies.update(wanted, { signal, onProgress });
      if (updated) return updated;
      throw new AlbumenError('transient', 'The update was stopped in the window.', 'Run it again.');
    },
    'copies.removeNamed': async (which) => copies.remove(await named(which)),
  };
}
