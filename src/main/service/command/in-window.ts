// A command that the window's service answers must get what a process of its own would, or be refused.
import { AlbumenError, explain, hasCode } from '../../../shared/errors.ts';
import type { Mismatch } from '../../../shared/ipc/commands.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Command } from './command.ts';

const DEFAULT_ADB_PORT = '5037';
const OR_QUIT = 'or quit the window, which may be in the tray.';

export async function findMismatch(command: Command): Promise<Mismatch | undefined> {
  const { caller, service } = command;
  const { home } = service.session;
  try {
    const own = home.libraryLocation().location;
    const named = caller.library ? command.locateLibrary(caller.library) : home.savedLibrary();
    if (named !== own) {
      const message = `The open window uses the library ${own}, and this command would use ${named}.`;
      return { message, advice: `Set ALBUMEN_LIBRARY to the window’s, ${OR_QUIT}` };
    }
  } catch (error) {
    return { message: explain(error), advice: `Correct the library, ${OR_QUIT}` };
  }
  const ownPort = process.env.ANDROID_ADB_SERVER_PORT || DEFAULT_ADB_PORT;
  const namedPort = caller.adbPort ?? DEFAULT_ADB_PORT;
  if (namedPort !== ownPort) {
    const message = `The open window uses the adb server on port ${ownPort}, and this command would use ${namedPort}.`;
    return { message, advice: `Set ANDROID_ADB_SERVER_PORT to the window’s, ${OR_QUIT}` };
  }
  // A command that writes may bring a token for the library that it changes to. It is checked if it opens this one.
  return caller.access === 'write' ? undefined : tokenMismatch(command);
}

/** Another token may stand for another library on the same server, or for fewer rights. */
async function tokenMismatch({ caller, service }: Command): Promise<Mismatch | undefined> {
  const { home } = service.session;
  const { location, onServer } = home.libraryLocation();
  if (!onServer || !caller.token || caller.token === (await home.token().catch(() => undefined)))
    return undefined;
  const message = `The open window does not use this command’s token for ${location}.`;
  return { message, advice: `Unset ALBUMEN_TOKEN, ${OR_QUIT}` };
}

/**
 * The window's engine, reopened if its library has gone or been replaced. It is not reopened for every command,
 * because that ends a review that the person has open.
 */
export async function checkedEngine(command: Command): Promise<Engine> {
  const mismatch = await tokenMismatch(command);
  if (mismatch) throw new AlbumenError('busy', mismatch.message, mismatch.advice);
  const { session, library, activeRuns, maintenance } = command.service;
  try {
    const engine = await session.engine();
    await engine.catalogue();
    // As when a writer opens it. This also finds a library that was opened while it could only be read.
    if (command.caller.access === 'write') await engine.library.cleanUp();
    return engine;
  } catch (error) {
    const isIdle = activeRuns.size === 0 && !maintenance.current;
    return isIdle && hasCode(error, 'library-unavailable', 'library-full')
      ? library.reopen()
      : session.engine();
  }
}
