import { z } from 'zod';
import { type Settings, settingsSchema } from '../settings.ts';
import { call, type Failure, nothing } from './call.ts';

export interface Status {
  settings: Settings;
  library: { location: string; fromEnvironment: boolean };
  /** First run: no library is opened, or made, until the person has seen where it goes. */
  guide: boolean;
  /** Why the library cannot be opened. */
  problem: Failure | null;
}

export interface LibraryFacts {
  count: number;
  size: number;
  retention: number | null;
  makesPosters: boolean;
}

/** A pass over the whole library. `problems` holds the first hundred of `failed`. */
export interface Chore {
  kind: 'verify' | 'export';
  done: number;
  total: number;
  result: {
    count: number;
    size: number;
    failed: number;
    problems: { album: string; name: string; reason: string }[];
  } | null;
}

export const CHORE_LABELS: Record<Chore['kind'], string> = {
  verify: 'Checking for damage',
  export: 'Exporting',
};

export interface ChosenFolder {
  location: string;
  holdsLibrary: boolean;
}

/** Folders are only ever chosen in the system's dialog, so the page cannot name one. */
const preferences = settingsSchema
  .omit({ library: true, folders: true, secondCopy: true })
  .partial()
  .strict();

export const appCalls = {
  'app.status': call(nothing).returns<Status>(),
  'app.save': call(preferences).returns<void>(),
  'app.copyDiagnostics': call(nothing).returns<void>(),
  'app.showLog': call(nothing).returns<void>(),
  /** Asks for a folder, and changes nothing yet. Null if the person cancels. */
  'library.choose': call(nothing).returns<ChosenFolder | null>(),
  /** Uses the library at the folder just chosen or the current one, or starts a new one there. */
  'library.accept': call(z.enum(['chosen', 'current'])).returns<void>(),
  'library.reopen': call(nothing).returns<void>(),
  'library.show': call(nothing).returns<void>(),
  'library.facts': call(nothing).returns<LibraryFacts>(),
  'library.retain': call(z.int().min(1).max(36_500).nullable()).returns<void>(),
  'chore.start': call(z.enum(['verify', 'export'])).returns<void>(),
  'chore.latest': call(nothing).returns<Chore | null>(),
};
