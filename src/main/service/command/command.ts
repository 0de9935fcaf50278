import { isAbsolute, resolve } from 'node:path';
import {
  AccessRefused,
  AlbumenError,
  hasCode,
  InUseElsewhere,
  misuse,
  NeedsRebuilding,
} from '../../../shared/errors.ts';
import type { Caller } from '../../../shared/ipc/commands.ts';
import type { Engine, Run } from '../../sync/engine.ts';
import type { Phone } from '../../sync/phone.ts';
import { isServer, normaliseLocation } from '../home/location.ts';
import type { Service } from '../service.ts';

function throwWithWayOut(error: unknown): never {
  const isThere = [NeedsRebuilding, AccessRefused, InUseElsewhere].some((kind) => error instanceof kind);
  if (!hasCode(error, 'library-unavailable') || isThere) throw error;
  const wayOut =
    'Only if the library itself is gone for good, "albumen library --accept" uses what is there now.';
  throw new AlbumenError(error.code, error.message, `${error.advice} ${wayOut}`, { cause: error });
}

/** What one command of the command line works with. Its phone and the library open only if it asks. */
export class Command {
  readonly service: Service;
  readonly caller: Caller;
  readonly #ending = new AbortController();
  readonly signal = this.#ending.signal;
  readonly #openEngine: (command: Command) => Promise<Engine>;
  #phone: Promise<Phone> | undefined;
  #engine: Promise<Engine> | undefined;
  #run: Promise<Run> | undefined;

  constructor(service: Service, caller: Caller, openEngine: (command: Command) => Promise<Engine>) {
    this.service = service;
    this.caller = caller;
    this.#openEngine = openEngine;
  }

  /** A connection of the command's own, so that it is to the phone or card that is there now. */
  phone(): Promise<Phone> {
    const { folder, serial } = this.caller;
    this.#phone ??= import('../../phone/choose-phone.ts')
      .then(({ choosePhone }) =>
        choosePhone(folder && this.locate(folder), this.service.session.home.identifyFolder, serial),
      )
      .then((phone) => this.service.session.home.choices.named(phone));
    return this.#phone;
  }

  /** Refuses a phone on which the window has a run. */
  async idlePhone(): Promise<Phone> {
    const phone = await this.phone();
    this.service.activeRuns.assertIdle(phone.info.id);
    return phone;
  }

  /** The same one throughout, since what the command has read holds for no other. */
  async engine({ accept = false } = {}): Promise<Engine> {
    const { library, session } = this.service;
    this.#engine ??= accept ? library.reopen({ accept }) : this.#openEngine(this);
    const engine = await this.#engine.catch(throwWithWayOut);
    if (engine === (await session.engine())) return engine;
    throw new AlbumenError('stale', 'The window has changed or reopened the library.', 'Run it again.');
  }

  /** A path on this computer as the command's own process would read it. */
  locate(path: string): string {
    const { directory } = this.caller;
    if (directory === undefined || isAbsolute(path)) return path;
    if (directory !== '') return resolve(directory, path);
    throw misuse('The current directory has been deleted.', `Give ${path} in full.`);
  }

  locateLibrary(typed: string): string {
    const location = normaliseLocation(typed);
    return isServer(location) ? location : resolve(this.locate(typed));
  }

  /** Ties the run to the command, whose end cancels it. */
  start(begin: () => Promise<Run>): Promise<Run> {
    this.signal.throwIfAborted();
    this.#run = begin();
    return this.#run;
  }

  async end(): Promise<void> {
    this.#ending.abort();
    const run = await this.#run?.catch(() => undefined);
    run?.cancel();
    await run?.finished.catch(() => {});
    const phone = await this.#phone?.catch(() => undefined);
    await phone?.close();
    // The end of a run has said as much.
    if (run || this.caller.access !== 'write') return;
    if (phone) this.service.events.emit('phoneChanged', phone.info.id);
    this.service.events.libraryChanged();
    // Opening it saves them. A server may be slow to fail, so it gets them with the next command that uses it.
    const { session } = this.service;
    if (session.isOpen && session.home.profilesAwaitLibrary()) await session.engine().catch(() => {});
  }
}

/** What an earlier call of the same command must have left. */
export function earlier<Value>(value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw misuse('The request came before the one it depends on.', 'Nothing was changed.');
}
