import { type IpcMainInvokeEvent, ipcMain } from 'electron';
import { z } from 'zod';
import { AlbumenError } from '../../shared/errors.ts';
import type { Reply } from '../../shared/ipc/call.ts';
import { CALL_CHANNEL } from '../../shared/ipc/channels.ts';
import { type CallName, type Contract, contract, type Handlers } from '../../shared/ipc/contract.ts';
import type { App } from '../app/app.ts';
import { failureOf } from '../app/failure.ts';
import { PAGE_URL } from '../window/protocol.ts';
import { appHandlers } from './app.ts';
import { decisionHandlers } from './decisions.ts';
import { phoneHandlers } from './phones.ts';
import { photoHandlers } from './photos.ts';
import { planHandlers } from './plans.ts';
import { runHandlers } from './runs.ts';

const callName = z.enum(Object.keys(contract) as CallName[]);

function refuse(why: string): never {
  throw new AlbumenError('misuse', `The request was refused: ${why}`, 'Nothing was changed.');
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : refuse(z.prettifyError(parsed.error));
}

function isOwnPage({ senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame?.parent === null && senderFrame.url === PAGE_URL;
}

/** Answers the contract's calls, from Albumen's own page only. */
export function serveCalls(app: App): void {
  const handlers: Handlers<Contract> = {
    ...appHandlers(app),
    ...phoneHandlers(app),
    ...planHandlers(app),
    ...runHandlers(app),
    ...decisionHandlers(app),
    ...photoHandlers(app),
  };

  ipcMain.handle(CALL_CHANNEL, async (event, rawName, rawInput): Promise<Reply<unknown>> => {
    try {
      if (!isOwnPage(event)) refuse('it came from another page.');
      const name = parse(callName, rawName);
      const handler = handlers[name] as (input: unknown) => unknown;
      return { ok: true, value: await handler(parse<unknown>(contract[name].input, rawInput)) };
    } catch (error) {
      return { ok: false, failure: failureOf(error) };
    }
  });
}
