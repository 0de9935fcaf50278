export type Tasks = Record<string, (...args: never[]) => unknown>;

export interface Request {
  task: string;
  args: unknown[];
}

/** A worker says `ready` once, then answers each request in turn. */
export type Reply =
  | { kind: 'ready' }
  | { kind: 'answer'; value: unknown }
  /** The task threw on what it found in the file. */
  | { kind: 'failed' }
  /** The file itself could not be read, which says nothing of what is in it. */
  | { kind: 'unavailable'; message: string; advice: string };
