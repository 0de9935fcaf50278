import { Command } from 'commander';
import type { Caller, CommandCall } from '../shared/ipc/commands.ts';
import type { Storage } from '../store/storage.ts';
import { type Opening, openStorage } from './commands/serve-storage.ts';
import { type Answer, inSession, printAnswer } from './session.ts';

export type Work<Args extends unknown[]> = (call: CommandCall, ...args: Args) => Promise<Answer>;

/** A command whose action answers from the service or from a server's storage. `Args` are commander's. */
export class Subcommand extends Command {
  override createCommand(name?: string): Subcommand {
    return new Subcommand(name);
  }

  /** Where `access` is a test, the command writes if it passes, and otherwise reads. */
  onService<Args extends unknown[]>(
    access: Caller['access'] | ((command: this) => unknown),
    work: Work<Args>,
  ): this {
    return this.action((...args) => {
      const asked = typeof access === 'string' ? access : access(this) ? 'write' : 'read';
      return inSession(this, asked, (call) => work(call, ...(args as Args)));
    });
  }

  onStorage<Args extends unknown[]>(
    opening: Opening,
    work: (storage: Storage, ...args: Args) => Promise<Answer>,
  ): this {
    return this.action(async (...args) => {
      const storage = await openStorage(this, opening);
      printAnswer(this, await work(storage, ...(args as Args)).finally(() => storage.close()));
    });
  }
}
