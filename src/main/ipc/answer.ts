import { z } from 'zod';
import { AlbumenError, explain } from '../../shared/errors.ts';
import type { Reply } from '../../shared/ipc/call.ts';
import { type CallName, type Contract, contract, type Handlers } from '../../shared/ipc/contract.ts';
import { quarantineHandlers } from '../service/decisions/quarantine.ts';
import { repairHandlers } from '../service/decisions/repairs.ts';
import { replacementHandlers } from '../service/decisions/replacements.ts';
import { trashHandlers } from '../service/decisions/trash.ts';
import { versionHandlers } from '../service/decisions/versions.ts';
import { failureOf } from '../service/failure.ts';
import type { Service } from '../service/service.ts';
import { appHandlers } from './app.ts';
import { archiveHandlers } from './archives.ts';
import { copyHandlers } from './copies.ts';
import { libraryHandlers } from './library.ts';
import { parse } from './parse.ts';
import { phoneHandlers } from './phones.ts';
import { photoHandlers } from './photos.ts';
import { planHandlers } from './plans.ts';
import { runHandlers } from './runs.ts';
import type { ServiceThread } from './threads.ts';

const callName = z.enum(Object.keys(contract) as CallName[]);

type Dispatch = (name: unknown, input: unknown) => Promise<unknown>;

/** Handlers hold what a person has open, so a service has one set. */
const handlersOf = new WeakMap<Service, Handlers<Contract>>();

/** Validates and makes the contract's calls. */
export function dispatcherOf(service: Service): Dispatch {
  const handlers: Handlers<Contract> = handlersOf.get(service) ?? {
    ...appHandlers(service),
    ...libraryHandlers(service),
    ...copyHandlers(service),
    ...archiveHandlers(service),
    ...phoneHandlers(service),
    ...planHandlers(service),
    ...runHandlers(service),
    ...quarantineHandlers(service),
    ...repairHandlers(service),
    ...replacementHandlers(service),
    ...trashHandlers(service),
    ...versionHandlers(service),
    ...photoHandlers(service),
  };
  handlersOf.set(service, handlers);

  return async (rawName, rawInput) => {
    const name = parse(callName, rawName);
    const handler = handlers[name] as (input: unknown) => unknown;
    return handler(parse<unknown>(contract[name].input, rawInput));
  };
}

/** Answers the page, which gets a failure as a value. */
export function answerCalls(service: Service): ServiceThread['call'] {
  const dispatch = dispatcherOf(service);
  return async (rawName, rawInput): Promise<Reply<unknown>> => {
    try {
      return { ok: true, value: await dispatch(rawName, rawInput) };
    } catch (error) {
      // The input is left out: it may hold a token.
      if (error instanceof AlbumenError)
        service.log.write('warn', rawName, explain(error), `${error.cause ?? ''}`);
      else service.log.write('error', rawName, error);
      const failure = failureOf(error);
      // A database can turn out to be damaged long after it has opened.
      if (failure.needsRebuilding) service.session.setProblem(failure);
      return { ok: false, failure };
    }
  };
}
