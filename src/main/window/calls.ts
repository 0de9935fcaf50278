import { ipcMain } from 'electron';
import type { Reply } from '../../shared/ipc/call.ts';
import { CALL_CHANNEL } from '../../shared/ipc/channels.ts';
import type { ServiceThread } from '../ipc/threads.ts';
import { PAGE_URL } from './protocol.ts';

const REFUSED: Reply<never> = {
  ok: false,
  failure: {
    code: 'misuse',
    message: 'The request was refused: it came from another page.',
    advice: 'Nothing was changed.',
  },
};

/** Passes on the calls of Albumen's own page only. */
export function serveCalls(thread: ServiceThread): void {
  ipcMain.handle(CALL_CHANNEL, ({ senderFrame }, name, input) =>
    senderFrame?.parent === null && senderFrame.url === PAGE_URL ? thread.call(name, input) : REFUSED,
  );
}
