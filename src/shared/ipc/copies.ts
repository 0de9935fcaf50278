import { z } from 'zod';
import type { CopyState, UnusedCopy } from '../copies.ts';
import { call, nothing } from './call.ts';

/** `copiesBeforeFreeing`, and how many places count: the library, and each copy on a disk of its own. */
export interface Places {
  asked: number;
  places: number;
}

export interface CopyView extends CopyState {
  updating: boolean;
  /** Why its last update ended early, though it was there at the start. */
  failure: string | null;
}

export interface CopiesView extends Places {
  copies: CopyView[];
  unused: UnusedCopy[];
}

export interface AddedCopy extends Pick<CopyState, 'id' | 'location' | 'sameDiskAs'> {
  /** Whether adding it set `copiesBeforeFreeing` to 2. */
  raised: boolean;
}

const word = z
  .string()
  .trim()
  .max(1024)
  .regex(/^[!-~]*$/, 'A token or a key has only letters, digits and punctuation, and no spaces');

export const copySecret = z.union([
  z.strictObject({ token: word }),
  z.strictObject({ endpoint: z.string().trim().max(2048), region: word, accessKey: word, secretKey: word }),
]);

const remote = z.strictObject({ location: z.string().max(2048), secret: copySecret });

const id = z.string().min(1).max(4096);

export const copyCalls = {
  'copies.list': call(nothing).returns<CopiesView>(),
  /** Needs no library. */
  'copies.unused': call(nothing).returns<UnusedCopy[]>(),
  /** Asks for a folder. The first copy goes on after the answer, which is null if the person cancels. */
  'copies.addFolder': call(nothing).returns<AddedCopy | null>(),
  /** A server or a bucket. A folder is only ever chosen in the system's dialog, so the page cannot name one. */
  'copies.addRemote': call(remote).returns<AddedCopy>(),
  /** By its id or its location. */
  'copies.update': call(id).returns<void>(),
  'copies.includeArchives': call(z.object({ id, included: z.boolean() })).returns<void>(),
  /** Stops updating it, and leaves it where it is. */
  'copies.remove': call(id).returns<Places & { location: string }>(),
};
