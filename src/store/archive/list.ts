import { readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { flushFolder } from '../../common/files.ts';
import { codeOf } from '../../common/system-errors.ts';
import type { ArchiveEntry } from '../../shared/archives.ts';
import { ArchiveUnavailable } from '../core/workspace.ts';
import type { Volume } from '../disk/volume.ts';

/** Which archives a library has. */
export interface ArchiveList {
  read(): ArchiveEntry[];
  write(archives: ArchiveEntry[]): Promise<void>;
}

const FORMAT = 1;

const fileSchema = z.object({
  format: z.literal(FORMAT),
  archives: z.array(z.object({ id: z.string(), location: z.string(), album: z.string().nullable() })),
});

/** Kept in the library, and read at each use, so that every process which opens the folder has the same. */
export function archiveListIn(volume: Volume): ArchiveList {
  const file = volume.path('archives.json');
  return {
    read() {
      try {
        return fileSchema.parse(JSON.parse(readFileSync(file, 'utf8'))).archives;
      } catch (cause) {
        if (codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR') return [];
        if (codeOf(cause) !== undefined) throw volume.explain(cause);
        throw new ArchiveUnavailable(
          `${file} is damaged, or was written by a newer version of Albumen.`,
          'Update Albumen. If that does not help, delete that file and add your archives again.',
          { cause },
        );
      }
    },
    async write(archives) {
      volume.assertPresent();
      await writeFileAtomic(file, `${JSON.stringify({ format: FORMAT, archives })}\n`)
        .then(() => flushFolder(volume.path()))
        .catch(volume.rethrow);
    },
  };
}
