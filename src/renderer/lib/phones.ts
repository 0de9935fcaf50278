import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { ActiveRun } from '../../shared/ipc/runs.ts';
import { useAnswer } from './calls.ts';

export function usePhone(phoneId: string): PhoneView | undefined {
  return useAnswer('phones.list', undefined).data?.phones.find((phone) => phone.id === phoneId);
}

/** The matching run under way, followed live. */
export function useActiveRun(matches: (run: ActiveRun) => boolean): ActiveRun | undefined {
  const refetchInterval = (query: { state: { data?: ActiveRun[] } }): number | false =>
    query.state.data?.some(matches) ? 300 : false;
  return useAnswer('runs.active', undefined, { refetchInterval }).data?.find(matches);
}
