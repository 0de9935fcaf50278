import type { PhoneContext } from '../context.ts';
import { unlessFatal, withRetries } from '../failures.ts';
import { finish } from './job.ts';
import { announceSettled, settleSwap } from './journal.ts';
import { confirm } from './send.ts';

/** Settles what an interruption left open on a phone. What cannot be settled now is tried again next time. */
export async function settle(context: PhoneContext): Promise<void> {
  const { index, library, follower, phone, sources } = context;
  const swaps = index.journal.of(phone.info.id).filter((swap) => !swap.settled);
  if (swaps.length > 0) await follower.refresh();
  for (const swap of swaps) await unlessFatal(withRetries(sources, () => settleSwap(context, swap)));
  await unlessFatal(announceSettled(context));

  for (const job of index.jobs.unconfirmed(phone.info.id)) {
    const resolve = async (): Promise<void> => {
      const receipt = await library.receipt(job.id);
      if (receipt) await finish(index, job, await confirm(context, job, receipt));
      else index.jobs.setSent(job, null);
    };
    await unlessFatal(withRetries(sources, resolve));
  }
}
