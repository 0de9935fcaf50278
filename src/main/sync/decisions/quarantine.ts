import { about } from '../../../shared/about.ts';
import type { QuarantineChoice } from '../../../shared/decisions.ts';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Copy } from '../../../shared/photo.ts';
import { type Reason, sentenceOf } from '../../../shared/reasons.ts';
import type { Action, RestoreAction, UploadAction } from '../../db/action.ts';
import type { Hold } from '../../db/schema.ts';
import { baseAction } from '../action.ts';
import { albumAt } from '../albums.ts';
import type { Runs } from '../apply/runs.ts';
import { originalAsset } from '../asset.ts';
import { type Catalogue, isSafe } from '../catalogue.ts';
import type { Context } from '../context.ts';
import type { Engine } from '../engine.ts';
import { originalNameOf } from '../names.ts';
import { folderOf, nameOf, pathIn } from '../paths.ts';
import type { Phone } from '../phone.ts';
import { choicesFor } from './choices.ts';
import { revive } from './versions.ts';

export function quarantineOf(context: Context, runs: Runs): Engine['quarantine'] {
  const { index, follower } = context;

  const undecided = (): Hold[] => index.quarantine.all().concat(index.quarantine.all('detected'));

  /** Runs one action as any other is run: durably, with every guard, and on the record. */
  async function act(phone: Phone, action: Action): Promise<string> {
    const summary = await runs.start(phone, { request: { goal: 'sync' }, actions: [action] }).finished;
    const [job] = index.activity.jobs(summary.id, null, { offset: 0, limit: 1 }).items;
    if (job?.outcome === 'copied' || job?.outcome === 'already-there') return job.reason;
    const cause = summary.problem ?? job?.reason ?? '';
    throw new AlbumenError('file-unavailable', cause, 'The file stays in quarantine.');
  }

  async function carryOut(
    hold: Hold,
    choice: QuarantineChoice,
    needsPhone: boolean,
    phone?: Phone,
  ): Promise<string> {
    const name = nameOf(hold.file.path);
    const copy = follower.catalogue.copy(hold.versionId);
    if (choice === 'leave')
      return `${name} ${about(hold.phoneId, 'stays on the phone')} and is not backed up.`;
    if (choice === 'keep')
      return `${name} ${about(hold.phoneId, 'stays on the phone')} as a preview, with its rating and tags. A restore first saves it in the album Rescued.`;
    if (choice === 'forget') return `${name} is off the list.`;
    if (choice === 'retry') return `The next backup sends ${name} again.`;
    if (copy && !needsPhone) {
      await revive(context, copy);
      return `${name} is back in the library, with its checksum confirmed.`;
    }
    if (phone?.info.id !== hold.phoneId) {
      throw new AlbumenError(
        'phone-unavailable',
        `That choice needs ${about(hold.phoneId, 'the phone')} that holds ${name}.`,
        'Connect it first.',
      );
    }
    const file = await locate(phone, hold);
    const putBack = copy && choice === 'restore' && hold.kind !== 'deleted';
    return act(phone, putBack ? puttingBack(hold, file, copy) : saving(context, phone, hold, file));
  }

  return {
    async list(which = 'held') {
      const catalogue = await follower.refresh();
      return undecided()
        .filter((hold) => hold.leftOut === (which === 'left-out') && !isMoot(hold, catalogue))
        .map((hold) => {
          const { leftOut, ...item } = hold;
          const choices = choicesFor(hold, catalogue).map((each) => ({
            ...each,
            effect: about(hold.phoneId, each.effect),
          }));
          return {
            ...item,
            because: hold.evidence,
            evidence: sentenceOf(hold.evidence, hold.phoneId),
            choices,
          };
        });
    },
    async resolve(id, choice, phone) {
      const hold = undecided().find((candidate) => candidate.id === id);
      if (!hold) throw misuse(`Quarantine has no item ${id}.`, 'Choose one from its list.');
      const choices = choicesFor(hold, await follower.refresh());
      const chosen = choices.find((candidate) => candidate.choice === choice);
      if (!chosen) {
        const advice = `Choose ${choices.map((each) => each.choice).join(' or ')}.`;
        throw misuse(`"${choice}" is not a choice for ${nameOf(hold.file.path)}.`, advice);
      }
      const outcome = await carryOut(hold, choice, chosen.needsPhone, phone);
      if (choice === 'leave') index.quarantine.put({ ...hold, leftOut: true });
      else if (choice === 'keep') index.quarantine.put(hold, 'kept');
      else index.quarantine.remove(id);
      return outcome;
    },
  };
}

/** Content held because it was deleted needs no decision once it has been restored. */
function isMoot(hold: Hold, catalogue: Catalogue): boolean {
  const copy = catalogue.best(hold.sha256);
  return hold.kind === 'deleted' && copy !== undefined && isSafe(copy);
}

async function locate(phone: Phone, { file: { path } }: Hold): Promise<PhoneFile> {
  const listing = await phone.list(folderOf(path));
  const file = listing.complete && listing.files.find((candidate) => candidate.path === path);
  if (file) return file;
  const advice = listing.complete
    ? about(phone.info.id, 'Check the phone again, in case it has moved.')
    : listing.reason;
  throw new AlbumenError('stale', `${path} was not found ${about(phone.info.id, 'on the phone')}.`, advice);
}

function saving(context: Context, phone: Phone, { sha256 }: Hold, file: PhoneFile): UploadAction {
  const { libraryAlbum, dated } = albumAt(context, phone.info, folderOf(file.path));
  const reason: Reason = { code: 'saved-separately', album: libraryAlbum, name: nameOf(file.path) };
  const planned = baseAction('upload', file.path, file.size, reason);
  return { ...planned, file, libraryAlbum, dated, sha256, trusted: false, deliberate: true };
}

function puttingBack({ phoneId, sha256 }: Hold, file: PhoneFile, copy: Copy): RestoreAction {
  const { id: versionId, size, mtime } = copy.version;
  const path = pathIn(folderOf(file.path), originalNameOf(nameOf(file.path), copy.photo.name));
  const asset = { ...originalAsset(phoneId, path, copy), kept: true };
  const planned = baseAction('restore', file.path, size, { code: 'restores-over-held' });
  return { ...planned, file, sha256, versionId, mtime, asset, rescue: true };
}
