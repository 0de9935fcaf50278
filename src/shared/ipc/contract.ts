import type { z } from 'zod';
import { appCalls } from './app.ts';
import { archiveCalls } from './archives.ts';
import type { Call, Reply } from './call.ts';
import { copyCalls } from './copies.ts';
import { decisionCalls } from './decisions.ts';
import type { Destination } from './destination.ts';
import { libraryCalls } from './library.ts';
import { phoneCalls } from './phones.ts';
import { photoCalls } from './photos.ts';
import { planCalls } from './plans.ts';
import { runCalls } from './runs.ts';

/** Every request the window can make, named `topic.verb`. */
export const contract = {
  ...appCalls,
  ...libraryCalls,
  ...copyCalls,
  ...archiveCalls,
  ...phoneCalls,
  ...planCalls,
  ...runCalls,
  ...decisionCalls,
  ...photoCalls,
};

export type Contract = typeof contract;
export type CallName = keyof Contract;
export type InputOf<Name extends CallName> = z.input<Contract[Name]['input']>;
export type OutputOf<Name extends CallName> =
  Contract[Name] extends Call<z.ZodType, infer Output> ? Output : never;

export type Topic = CallName extends `${infer Prefix}.${string}` ? Prefix : never;

/** What main must supply for a part of the contract. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends Call<infer Input, infer Output>
    ? (input: z.output<Input>) => Output | Promise<Output>
    : never;
};

/** The same, for all the calls of these topics. */
export type HandlersOf<Topics extends Topic> = Handlers<
  Pick<Contract, Extract<CallName, `${Topics}.${string}`>>
>;

/** All that the page can reach, as `window.albumen`. */
export interface WindowBridge {
  call<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<Reply<OutputOf<Name>>>;
  /** Told which topics' answers are out of date; an empty list means all of them. */
  onChange(listener: (topics: Topic[]) => void): void;
  /** Told when a menu, the tray or a notification chooses a screen. */
  onGo(listener: (destination: Destination) => void): void;
}
