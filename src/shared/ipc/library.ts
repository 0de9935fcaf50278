import { z } from 'zod';
import { ALBUMS_MODES, type AlbumsMode } from '../albums-mode.ts';
import { call, nothing } from './call.ts';

export interface LibraryFacts {
  count: number;
  size: number;
  retention: number | null;
  /** Whether Albumen may empty the trash and set its retention. */
  purges: boolean;
  makesPosters: boolean;
  /** Null for a library on a server. */
  albumsMode: AlbumsMode | null;
  /** Where a server's token is kept. Null for a folder, and for a token from the environment. */
  tokenPlace: 'keychain' | 'file' | null;
  verifiedAt: number | null;
}

export interface Problem {
  album: string;
  name: string;
  reason: string;
}

/** The result of copying the originals of previews to another library. */
export interface CopiedOriginals {
  copied: number;
  size: number;
  notCopied: Problem[];
}

/** `problems` holds the first hundred of `failed`. */
export interface TaskResult {
  count: number;
  size: number;
  failed: number;
  problems: Problem[];
  /** In place of the usual way forward. */
  advice?: string;
}

const taskKind = z.enum(['verify', 'export', 'export-some', 'copy', 'change-library']);

/** A pass over the whole library. */
export interface Task {
  kind: z.infer<typeof taskKind>;
  done: number;
  total: number;
  result: TaskResult | null;
  endedAt?: number;
  /** Where an export goes. */
  dir?: string;
}

export interface ChosenFolder {
  location: string;
  holdsLibrary: boolean;
}

/** A problem bars connecting; a warning does not. */
export interface ServerTest {
  title: string;
  problems: string[];
  warnings: string[];
}

export interface ServerHealth {
  commits: number;
  conflicts: number;
  /** Null when every device is up to date. */
  oldestCursor: { device: string; behindMs: number } | null;
  orphanBytes: number;
  failedChecks: number;
}

const server = z.strictObject({
  url: z.string().max(2048),
  token: z
    .string()
    .trim()
    .max(1024)
    .regex(/^[!-~]+$/, 'A token has only letters, digits and punctuation, and no spaces'),
});

const change = z.strictObject({
  /** A folder is only ever chosen in the system's dialog, so the page cannot name one. */
  to: z.union([z.enum(['chosen', 'current']), server]),
  /** Changes even though some previews' originals could not be copied. */
  leaveBehind: z.boolean().default(false),
});

export type LibraryChange = z.input<typeof change>;

export const libraryCalls = {
  /** Asks for a folder, and changes nothing yet. Null if the person cancels. */
  'library.choose': call(nothing).returns<ChosenFolder | null>(),
  'library.test': call(server).returns<ServerTest>(),
  /** Uses the library there, or starts one. If any original `failed`, only with `leaveBehind`. */
  'library.change': call(change).returns<TaskResult | null>(),
  'library.reopen': call(nothing).returns<void>(),
  /** From a computer that crashed while it had the library open on a share. */
  'library.takeOver': call(nothing).returns<void>(),
  /** Answers with what came of it, in sentences. */
  'library.rebuild': call(nothing).returns<string[]>(),
  'library.show': call(nothing).returns<void>(),
  'library.facts': call(nothing).returns<LibraryFacts>(),
  /** Null unless the library is on an Albumen server. */
  'library.health': call(nothing).returns<ServerHealth | null>(),
  'library.retain': call(z.int().min(1).max(36_500).nullable()).returns<void>(),
  'library.setAlbumsMode': call(z.enum(ALBUMS_MODES)).returns<void>(),
  'task.start': call(taskKind.extract(['verify', 'export'])).returns<void>(),
  /** Ends any but an export early. A change of library then answers null. */
  'task.stop': call(nothing).returns<void>(),
  'task.latest': call(taskKind).returns<Task | null>(),
};
