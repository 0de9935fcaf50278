import { z } from 'zod';
import { type Settings, settingsSchema } from '../settings.ts';
import { call, type Failure, nothing } from './call.ts';

export interface Status {
  settings: Settings;
  library: { location: string; onServer: boolean; fromEnvironment: boolean };
  /** If another program syncs the library's folder. */
  libraryWarning: string | null;
  /** First run: no library is opened, or made, until the person has seen where it goes. */
  guide: boolean;
  /** Why the library cannot be opened. */
  problem: Failure | null;
}

/** For each program that is missing, the command that installs it. */
export interface MissingPrograms {
  adb: string | null;
  ffmpeg: string | null;
  /** Albumen finds a new program only once it is started again. */
  needsRestart: boolean;
}

/** Folders are only ever chosen in the system's dialog, so the page cannot name one. */
const preferences = settingsSchema
  .omit({ library: true, folders: true, secondCopy: true })
  .partial()
  .strict();

export const appCalls = {
  'app.status': call(nothing).returns<Status>(),
  /** The page has drawn all that needs no library, which may now be opened. */
  'app.firstPaint': call(nothing).returns<void>(),
  'app.save': call(preferences).returns<void>(),
  'app.startsAtLogin': call(nothing).returns<boolean>(),
  'app.setStartAtLogin': call(z.boolean()).returns<void>(),
  'app.missingPrograms': call(nothing).returns<MissingPrograms>(),
  'app.copyDiagnostics': call(nothing).returns<void>(),
  'app.copyText': call(z.string().max(100_000)).returns<void>(),
  'app.showLog': call(nothing).returns<void>(),
};
