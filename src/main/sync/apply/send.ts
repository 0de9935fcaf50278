import type { Destination } from '../../../shared/library.ts';
import { isMtp, sourceOf } from '../../../shared/mtp.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import { hold } from '../actions/quarantine.ts';
import { digesting } from '../digest.ts';
import { stale, Unstorable, withRetries } from '../failures.ts';
import { nameOf } from '../paths.ts';
import { cache } from '../scan/fingerprints.ts';
import { confirm } from './confirm.ts';
import type { Done, JobContext, NewFile, SendingJob } from './job.ts';
import { refuseStamped } from './stamped.ts';

interface Pulled extends NewFile {
  commit(destination: Destination): Promise<Done>;
}

/** Pulls a job's file and lets `decide` say what becomes of it, unless it is stamped or already sent. */
export async function send(
  context: JobContext,
  job: SendingJob,
  decide: (pulled: Pulled) => Promise<Done>,
): Promise<Done> {
  const { index, library, media, phone, sources, uploaded } = context;
  const earlier = job.sent && (await library.receipt(job.id));
  if (earlier) return confirm(context, job, earlier, uploaded);

  const { action } = job;
  const { file, trusted } = action;
  const bytes = context.meter(phone.read(file));
  const stream = library.capabilities.hashesWhileStaging ? undefined : digesting(bytes);
  const staged = await context.batcher.join(file.size, library.stage(stream?.bytes ?? bytes, file.size));
  try {
    const sha256 = stream?.sha256() ?? (staged.sha256 as string);
    if (action.sha256 && action.sha256 !== sha256) {
      // Over MTP a file can change unseen, and the same upload would be planned for ever.
      if (isMtp(phone.info)) index.hashes.remove(hashKeyOf(phone.info), file.path);
      throw stale('file-changed');
    }
    const facts = await media.inspect(staged.content, nameOf(file.path));
    const { marking, width, height } = facts;
    const allowsStamp = action.kind === 'upload' && (action.deliberate || action.heals);
    if (marking && !allowsStamp) return await refuseStamped(context, job, sha256);
    if (!marking && !action.sha256) {
      const fingerprint = { sha256, marking, comparison: null };
      await index.together(() => cache(context, [{ file, trusted, fingerprint }]));
    }

    const commit = async (destination: Destination): Promise<Done> => {
      const noteSent = (): void => index.jobs.setSent(job, sha256);
      // The next run needs this record to finish an approved replacement, so it must survive a power cut.
      if (action.kind === 'replace') index.durably(noteSent);
      else await index.together(noteSent);
      const request = {
        operationId: job.id,
        destination,
        mtime: file.mtime,
        width,
        height,
        source: sourceOf(phone.info),
        datedByFile: facts.captured !== null && !facts.approximate,
        favourite: library.capabilities.favourites && (await context.favourites())?.has(file.path),
      };
      try {
        const receipt = await withRetries(sources, () => staged.commit(request));
        return await confirm(context, job, receipt, uploaded);
      } catch (error) {
        if (!(error instanceof Unstorable)) throw error;
        index.jobs.setSent(job, null);
        const finding = { kind: 'refused', evidence: error.because, versionId: null } as const;
        return hold(context, file, sha256, finding, 'failed');
      }
    };
    return await context.byContent.run(sha256, () =>
      decide({ file, sha256, facts, content: staged.content, commit }),
    );
  } finally {
    await staged.release();
  }
}
