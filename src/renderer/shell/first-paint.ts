import { useEffect } from 'react';
import { call, useAnswer } from '../lib/calls.ts';

/** Says when the phones are on screen. Main holds back the library until then, since opening it stalls every answer. */
export function useFirstPaint(): void {
  const phones = useAnswer('phones.list', undefined);
  const listed = phones.isError || (phones.isSuccess && phones.data.state !== 'connecting');
  useEffect(() => {
    if (listed) requestAnimationFrame(() => void call('app.firstPaint', undefined));
  }, [listed]);
}
