import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { commandCalls, OnProgress } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import type { Command } from './command.ts';
import { withConnectedPhones } from './connected-phones.ts';

export function archiveHandlers(
  command: Command,
  onProgress: OnProgress,
): Handlers<typeof commandCalls.archives> {
  const { service, signal } = command;
  const { archives } = service;

  const opened =
    <Input, Output>(work: (input: Input) => Promise<Output>) =>
    async (input: Input): Promise<Output> => {
      await command.engine();
      return work(input);
    };

  return {
    'archives.named': async (typed) => {
      const own = (await command.engine()).archives.own();
      if (typed === undefined) return own.entries();
      const listed = own.entries().find(({ id }) => id === typed);
      if (listed) return [listed];
      const path = resolve(command.locate(typed));
      return [
        own.entries().find(({ location }) => location === path) ??
          own.find(await realpath(path).catch(() => path)),
      ];
    },
    'archives.all': opened(async () =>
      (await archives.list()).archives.map(({ scanning, found, failure, ...state }) => state),
    ),
    'archives.addAt': opened(({ folder, album }) =>
      archives.add(resolve(command.locate(folder)), album ?? null),
    ),
    'archives.scanNow': opened(({ id, thorough }) => archives.scan(id, { thorough, signal, onProgress })),
    'archives.detailsOf': opened(({ id, limit }) => archives.details(id, limit)),
    'archives.recoverNow': opened(({ id, everything }) =>
      withConnectedPhones(command, (phones) =>
        archives.recover(id, { everything, phones, signal, onProgress }),
      ),
    ),
    'archives.forgetNow': opened((id) => archives.forget(id)),
    'archives.removeNow': opened((id) => archives.remove(id)),
  };
}
