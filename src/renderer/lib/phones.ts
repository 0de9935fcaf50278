import { useEffect } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { ActiveRun } from '../../shared/ipc/runs.ts';
import { useAnswer, useCommand } from './calls.ts';

const RECHECK_AFTER = 5 * 60_000;

export function usePhone(phoneId: string): PhoneView | undefined {
  return useAnswer('phones.list', undefined).data?.phones.find((phone) => phone.id === phoneId);
}

/** The matching run under way, followed live. */
export function useActiveRun(matches: (run: ActiveRun) => boolean): ActiveRun | undefined {
  const refetchInterval = (query: { state: { data?: ActiveRun[] } }): number | false =>
    query.state.data?.some(matches) ? 300 : false;
  return useAnswer('runs.active', undefined, { refetchInterval }).data?.find(matches);
}

export function usePhoneRun(phoneId: string): ActiveRun | undefined {
  return useActiveRun((run) => run.phoneId === phoneId);
}

/** Checks again when the user returns to an old result, since photos may have been taken meanwhile. */
export function useRecheck(phoneId: string, madeAt: number | undefined): void {
  const { mutate } = useCommand('phones.refresh');
  useEffect(() => {
    const recheck = (): void => {
      if (madeAt !== undefined && Date.now() - madeAt > RECHECK_AFTER) mutate({ phoneId });
    };
    recheck();
    window.addEventListener('focus', recheck);
    return () => window.removeEventListener('focus', recheck);
  }, [mutate, phoneId, madeAt]);
}
