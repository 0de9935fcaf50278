import { commitUpload } from './commit.ts';
import { writeObject } from './objects.ts';
import { read, reread } from './read.ts';
import { requirePhotoOf, versionOf, type Workspace } from './workspace.ts';

/**
 * Resolves once the library has stored this version itself. People can write to an archive, so its file is copied,
 * flushed and read back before anything else is given up for it.
 */
export async function takeOwnCopy(workspace: Workspace, versionId: string): Promise<void> {
  const photo = await workspace.metadata.read((records) => requirePhotoOf(records, versionId));
  const { archived, size, mtime, width, height, source } = versionOf(photo, versionId);
  if (!archived) return;
  const upload = await writeObject(workspace, read(workspace, versionId), size);
  const destination = { kind: 'heal', versionId } as const;
  await commitUpload(workspace, upload, {
    operationId: workspace.sources.newId(),
    destination,
    mtime,
    width,
    height,
    source,
  });
  await reread(workspace, versionId);
}
