import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { readPackage } from '../../../common/package-path.ts';
import { AlbumenError, explain } from '../../../shared/errors.ts';
import { callerSchema } from '../../../shared/ipc/commands.ts';
import { Command, earlier } from '../../service/command/command.ts';
import { checkedEngine, findMismatch } from '../../service/command/in-window.ts';
import type { Service } from '../../service/service.ts';
import { answerCommand } from '../commands.ts';
import { parse } from '../parse.ts';
import { newAddress, restrictToOwner } from './address.ts';
import { type CommandSide, connectSocket, type WindowSide } from './channel.ts';

/** Answers the command line, once the service has the home and so its lock. */
export class CommandServer {
  readonly #service: Service;
  /** Read now, since an update replaces the file under a running window. */
  readonly #version = readPackage().version;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((socket) => this.#serve(socket));
  /** The one command that may write, as without a window. */
  #writer: { socket: Socket; ended: Promise<void> } | undefined;
  #rebuilt: string | null = null;

  constructor(service: Service) {
    this.#service = service;
    service.events.once('homeOpened', () => {
      this.#listen().catch((error: unknown) => {
        this.close();
        service.log.write('warn', 'Commands cannot reach this window:', explain(error));
      });
    });
  }

  /** Each command is told that the window has quit, and its run is cancelled. */
  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #listen(): Promise<void> {
    const { dir, rebuilt } = this.#service.session.home;
    this.#rebuilt = rebuilt;
    const address = newAddress(dir);
    this.#server.once('close', () => address[Symbol.dispose]());
    await once(this.#server.listen(address.path), 'listening');
    restrictToOwner(dir);
  }

  #serve(socket: Socket): void {
    const { log } = this.#service;
    const calls = new Set<Promise<unknown>>();
    const leaving = Promise.withResolvers<void>();
    let command: Command | undefined;
    let answer: ReturnType<typeof answerCommand> | undefined;
    const ended = leaving.promise.then(async () => {
      await command?.end().catch((error: unknown) => log.write('warn', explain(error)));
      await Promise.allSettled(calls);
      if (this.#writer?.socket === socket) this.#writer = undefined;
    });

    const own: WindowSide = {
      start: async ({ version, pid, caller }) => {
        if (version !== this.#version) {
          const message = `The open window is Albumen ${this.#version}, and this command is ${version}.`;
          return {
            mismatch: { message, advice: 'Quit the window, which may be in the tray, and try again.' },
          };
        }
        const asking = new Command(this.#service, parse(callerSchema, caller), checkedEngine);
        log.hide(asking.caller.token);
        const mismatch = await findMismatch(asking);
        if (mismatch) return { mismatch };
        log.write('info', `Serving a command, process ${pid}.`);
        if (asking.caller.access === 'write') await this.#becomeWriter(socket, ended);
        command = asking;
        answer = answerCommand(command, (done, total) => void other.progress.asEvent(done, total));
        const rebuilt = this.#rebuilt;
        this.#rebuilt = null;
        return { rebuilt };
      },
      call({ name, input }) {
        const call = earlier(answer)(name, input);
        calls.add(call);
        call
          .catch((error: unknown) => log.write('warn', name, explain(error)))
          .then(() => calls.delete(call));
        return call;
      },
      end() {
        leaving.resolve();
        return ended;
      },
    };
    const other = connectSocket<CommandSide>(socket, own);
    this.#sockets.add(socket);
    socket.once('close', () => {
      this.#sockets.delete(socket);
      leaving.resolve();
    });
  }

  async #becomeWriter(socket: Socket, ended: Promise<void>): Promise<void> {
    // A command that was killed has only its files under way to finish.
    while (this.#writer?.socket.destroyed) await this.#writer.ended;
    if (this.#writer) {
      const message = 'Albumen is already running on this computer, in another command.';
      throw new AlbumenError('busy', message, 'Close it, or wait for it to finish.');
    }
    if (!socket.destroyed) this.#writer = { socket, ended };
  }
}
