import { z } from 'zod';
import type { Call } from '../../shared/ipc/call.ts';
import {
  type Caller,
  type CommandSession,
  commandCalls,
  type OnProgress,
  SHARED_CALLS,
} from '../../shared/ipc/commands.ts';
import { folderHandlers } from '../service/command/albums-folder.ts';
import { archiveHandlers } from '../service/command/archives.ts';
import { Command } from '../service/command/command.ts';
import { copyHandlers } from '../service/command/copies.ts';
import { decisionHandlers } from '../service/command/decisions.ts';
import { libraryHandlers } from '../service/command/library.ts';
import { phoneHandlers } from '../service/command/phones.ts';
import { profileHandlers } from '../service/command/profiles.ts';
import { reviewHandlers } from '../service/command/reviews.ts';
import { statusHandlers } from '../service/command/status.ts';
import { createService } from '../service/service.ts';
import { parse } from './parse.ts';

const sharedName = z.enum(Object.keys(SHARED_CALLS) as (keyof typeof SHARED_CALLS)[]);

/** Validates and answers one command's calls. */
export function answerCommand(
  command: Command,
  onProgress: OnProgress,
): (name: unknown, input: unknown) => Promise<unknown> {
  const calls = new Map<unknown, Call>(Object.values(commandCalls).flatMap((group) => Object.entries(group)));
  const handlers = {
    ...phoneHandlers(command),
    ...profileHandlers(command),
    ...reviewHandlers(command),
    ...copyHandlers(command, onProgress),
    ...archiveHandlers(command, onProgress),
    ...decisionHandlers(command),
    ...statusHandlers(command),
    ...folderHandlers(command),
    ...libraryHandlers(command, onProgress),
  } as Record<string, (input: unknown) => unknown>;

  return async (name, input) => {
    const own = calls.get(name);
    if (own) return handlers[name as string]?.(parse(own.input, input));
    const shared = parse(sharedName, name);
    if (SHARED_CALLS[shared].opensLibrary) await command.engine();
    // The page's calls are loaded only for a command that makes one.
    return (await import('./answer.ts')).dispatcherOf(command.service)(shared, input);
  };
}

/** With no window, the service lives in the command's process, and nothing is copied between them. */
export function startOwnSession(caller: Caller, onProgress: OnProgress): CommandSession {
  const service = createService({ access: caller.access === 'write' ? 'write' : 'read' });
  const command = new Command(service, caller, () => service.session.engine());
  return {
    rebuilt: caller.access === 'none' ? null : service.session.home.rebuilt,
    call: answerCommand(command, onProgress),
    end: () => command.end().finally(() => service.close()),
  };
}
