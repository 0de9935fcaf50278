import { assemble, dropLoose } from '../core/loose-blocks.ts';
import { damage } from '../core/read.ts';
import type { PhotoRecord } from '../core/records.ts';
import type { StoredWorkspace } from '../storage.ts';
import type { Survey } from './target.ts';
import { workspaceTarget } from './workspace-target.ts';

/**
 * Takes a photo whose bytes a client has sent block by block. It looks for itself at what it holds, so the call
 * can be repeated. A version that is neither held nor sent is recorded as damaged.
 */
export async function receiveSent(
  workspace: StoredWorkspace,
  photo: PhotoRecord,
  sent: { versionId: string; blocks: string[] }[],
): Promise<{ recorded: boolean; held: Survey['held'] }> {
  const target = workspaceTarget(workspace, 'source');
  const blocksOf = new Map(sent.map(({ versionId, blocks }) => [versionId, blocks]));
  const loose: string[] = [];
  const read = (versionId: string): AsyncIterable<Uint8Array> => {
    const blocks = blocksOf.get(versionId);
    if (!blocks) throw damage('was not sent');
    return assemble(workspace, blocks, loose);
  };
  const [survey] = await target.survey([photo], false);
  const outcomes = survey && (survey.isCurrent ? [] : await target.receive(photo, survey, { read }));
  // The photo stands either way, and a later cleanup takes what is left.
  if (loose.length > 0) await dropLoose(workspace, loose).catch(() => {});
  if (!outcomes) return { recorded: false, held: [] };
  return { recorded: true, held: [...survey.held, ...outcomes.filter((each) => each.kind === 'copied')] };
}
