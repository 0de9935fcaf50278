import type { Command } from 'commander';
import type { Home } from '../main/service/home/home.ts';
import type { Engine } from '../main/sync/engine.ts';
import type { Phone } from '../main/sync/phone.ts';
import { AlbumenError, hasCode, NeedsRebuilding } from '../shared/errors.ts';
import { clearStatus, print, printJson, tell } from './terminal.ts';

export interface GlobalOptions {
  json?: boolean;
  folder?: string;
}

/** What one command works with. The phone and the engine are loaded only if it asks for them. */
export interface Session {
  home: Home;
  phone(): Promise<Phone>;
  engine(options?: { accept?: boolean }): Promise<Engine>;
}

/** A command's result, for programs and for people. */
export interface Answer {
  json: unknown;
  text(): string[];
}

export function printAnswer(command: Command, answer: Answer): void {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  if (json) printJson(answer.json);
  else print(answer.text());
}

function throwWithWayOut(error: unknown): never {
  if (!hasCode(error, 'library-unavailable') || error instanceof NeedsRebuilding) throw error;
  const wayOut =
    'Only if the library itself is gone for good, "albumen library --accept" uses what is there now.';
  throw new AlbumenError(error.code, error.message, `${error.advice} ${wayOut}`, { cause: error });
}

/** Opens the home for `work`, prints its answer, and closes whatever it opened. */
export async function inSession(
  command: Command,
  access: 'read' | 'write',
  work: (session: Session) => Promise<Answer>,
): Promise<void> {
  const { openHome } = await import('../main/service/home/home.ts');
  const home = openHome(access);
  if (home.rebuilt) tell([home.rebuilt]);
  let phone: Phone | undefined;
  let engine: Engine | undefined;
  const session: Session = {
    home,
    async phone() {
      const { choosePhone } = await import('../main/phone/choose-phone.ts');
      phone ??= await choosePhone(command.optsWithGlobals<GlobalOptions>().folder, home.identifyFolder);
      return phone;
    },
    async engine(options) {
      engine ??= await home.openEngine(options).catch(throwWithWayOut);
      return engine;
    },
  };
  try {
    printAnswer(command, await work(session));
  } finally {
    clearStatus();
    await engine?.close();
    await phone?.close();
    home.close();
  }
}
