import { randomUUID } from 'node:crypto';

/** Time and chance, injected so that a simulation can replay them. */
export interface Sources {
  /** Milliseconds since the epoch. */
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  newId(): string;
}

export const realSources: Sources = {
  now: Date.now,
  sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  newId: randomUUID,
};
