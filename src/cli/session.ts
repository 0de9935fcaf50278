import { enableCompileCache } from 'node:module';
import type { Command } from 'commander';
import { hasCode } from '../shared/errors.ts';
import type { Caller, CommandCall, CommandSession, OnProgress } from '../shared/ipc/commands.ts';
import { table } from './format.ts';
import { clearStatus, print, printJson, tell } from './terminal.ts';

interface GlobalOptions {
  json?: boolean;
  folder?: string;
}

/** A command's result, for programs and for people. */
export interface Answer {
  json: unknown;
  text(): string[];
}

export function said(json: unknown, ...lines: string[]): Answer {
  return { json, text: () => lines };
}

/** A table with these headings for people, or a sentence where it has no rows. */
export function listed(json: unknown, headings: string[], rows: string[][], empty: string): Answer {
  return { json, text: () => table(headings, rows, empty) };
}

export function printAnswer(command: Command, answer: Answer): void {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  if (json) printJson(answer.json);
  else print(answer.text());
}

/** Gives `work` the service, prints its answer, and closes whatever was opened. */
export async function inSession(
  command: Command,
  access: Caller['access'],
  work: (call: CommandCall) => Promise<Answer>,
): Promise<void> {
  await withSession(command, access, async (call) => printAnswer(command, await work(call)));
}

/** The same, printing nothing. `phone` takes the place of the one that the command line chose. */
export async function withSession<Result>(
  command: Command,
  access: Caller['access'],
  work: (call: CommandCall) => Promise<Result>,
  phone: Pick<Caller, 'folder' | 'serial'> = {},
): Promise<Result> {
  const { env } = process;
  let listener: OnProgress | undefined;
  const caller = {
    access,
    folder: command.optsWithGlobals<GlobalOptions>().folder,
    serial: env.ANDROID_SERIAL || undefined,
    adbPort: env.ANDROID_ADB_SERVER_PORT || undefined,
    library: env.ALBUMEN_LIBRARY || undefined,
    token: env.ALBUMEN_TOKEN?.trim() || undefined,
    ...phone,
  };
  const session = await startSession(caller, (done, total) => listener?.(done, total));
  const call = (name: string, input?: unknown, onProgress?: OnProgress): Promise<unknown> => {
    listener = onProgress;
    return session.call(name, input);
  };
  if (session.rebuilt) tell([session.rebuilt]);
  try {
    return await work(call as CommandCall);
  } finally {
    clearStatus();
    await session.end();
  }
}

/** With the window's service if there is one, and otherwise with one in this process. */
async function startSession(caller: Caller, onProgress: OnProgress): Promise<CommandSession> {
  // Only what is imported after this is compiled from the cache.
  enableCompileCache((await import('../main/service/home/folder.ts')).compileCacheFolder());
  const { startWindowSession } = await import('../main/ipc/socket/client.ts');
  const inWindow = await startWindowSession(caller, onProgress);
  if (inWindow) return inWindow;
  const { startOwnSession } = await import('../main/ipc/commands.ts');
  try {
    return startOwnSession(caller, onProgress);
  } catch (error) {
    // A window may have opened meanwhile.
    const late = hasCode(error, 'busy') && (await startWindowSession(caller, onProgress));
    if (late) return late;
    throw error;
  }
}
