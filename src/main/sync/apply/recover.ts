import { tolerating } from '../../../shared/errors.ts';
import type { PhoneContext } from '../context.ts';
import { unlessFatal, withRetries } from '../failures.ts';
import { isWritable } from '../phone.ts';
import { confirm } from './confirm.ts';
import { finish } from './job.ts';
import { announceFinished, recoverSwap, reopenUnflushed } from './journal.ts';
import { retryUnpins } from './unpin.ts';

/** Finishes or undoes what an interruption left open on a phone. What fails now is tried again next time. */
export async function recover(context: PhoneContext): Promise<void> {
  const { index, library, phone, sources } = context;
  if (isWritable(phone)) await recoverWrites(context);
  for (const job of index.jobs.unconfirmed(phone.info.id)) {
    const resolve = async (): Promise<void> => {
      const receipt = await library.receipt(job.id);
      if (receipt) await finish(index, job, await confirm(context, job, receipt));
      else index.jobs.setSent(job, null);
    };
    await unlessFatal(withRetries(sources, resolve).catch(unlessUnwritable));
  }
}

async function recoverWrites(context: PhoneContext): Promise<void> {
  const { index, follower, phone, sources } = context;
  await reopenUnflushed(context);
  const swaps = index.journal.of(phone.info.id).filter((swap) => !swap.settled);
  const owed = index.journal.owed(phone.info.id);
  if (swaps.length + owed.length > 0) await follower.refresh();
  for (const swap of swaps) await unlessFatal(withRetries(sources, () => recoverSwap(context, swap)));
  await unlessFatal(announceFinished(context));
  await unlessFatal(retryUnpins(context, owed));
}

/** A read-only or full library must not keep a restore from being planned. An unreachable one fails the plan itself. */
const unlessUnwritable = tolerating('library-unavailable', 'library-full');
