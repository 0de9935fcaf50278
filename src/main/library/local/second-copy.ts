import { resolve } from 'node:path';
import { realSources } from '../../../common/sources.ts';
import { type BackupOptions, backUp } from '../../../store/backup/backup.ts';
import type { CopyReport } from '../../../store/backup/copy.ts';
import { openFolder } from '../../../store/disk/folder-storage.ts';

export interface SecondCopyOptions extends BackupOptions {
  /** The library's folder. It may be open elsewhere. */
  library: string;
  libraryId: string;
  /** The copy's folder. */
  copy: string;
}

/** Brings the second copy of the library on this computer up to date. */
export async function keepSecondCopy({
  library,
  libraryId,
  copy,
  ...options
}: SecondCopyOptions): Promise<CopyReport> {
  const source = await openFolder(resolve(library), { expectedId: libraryId, sources: realSources });
  return backUp(source, copy, options).finally(() => source.close());
}
