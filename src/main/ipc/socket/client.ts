import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { readPackage } from '../../../common/package-path.ts';
import { attempt } from '../../../shared/attempt.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Caller, CommandSession, OnProgress } from '../../../shared/ipc/commands.ts';
import { homeFolder } from '../../service/home/folder.ts';
import { findAddress } from './address.ts';
import { type CommandSide, connectSocket, type WindowSide } from './channel.ts';

/** Undefined if the command is to run by itself: there is no window, or it only reads and the window differs. */
export async function startWindowSession(
  caller: Caller,
  progress: OnProgress,
): Promise<CommandSession | undefined> {
  const socket = await dial(homeFolder());
  if (!socket) return undefined;
  const own: CommandSide = { progress };
  const window = connectSocket<WindowSide>(socket, own);
  const quit = new AlbumenError(
    'transient',
    'The window quit before this command had finished.',
    'Run it again to do the rest.',
  );
  socket.on('close', () => window.$close(quit));

  const hello = {
    version: readPackage().version,
    pid: process.pid,
    caller: { ...caller, directory: workingDirectory() },
  };
  const started = await window.start(hello).catch((error: unknown) => {
    if (error !== quit) throw error;
  });
  if (!started || 'mismatch' in started) {
    socket.destroy();
    if (!started || caller.access !== 'write') return undefined;
    throw new AlbumenError('busy', started.mismatch.message, started.mismatch.advice);
  }
  return {
    rebuilt: started.rebuilt,
    call: (name, input) => (window.$closed ? Promise.reject(quit) : window.call({ name, input })),
    // A window that has quit has ended the session itself.
    end: () => window.end().catch(() => {}),
  };
}

/** Nobody answers on the socket of a window that was killed. */
async function dial(home: string): Promise<Socket | undefined> {
  using address = findAddress(home);
  if (!address) return undefined;
  const socket = connect(address.path);
  return await once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** Empty once the directory has been deleted, which matters only to a relative path. */
function workingDirectory(): string {
  return attempt(() => process.cwd()) ?? '';
}
