import { useEffect } from 'react';
import { call, useAnswer } from '../lib/calls.ts';

/** Tells main once the phones are drawn. It opens the library only then, since that blocks other calls. */
export function useFirstPaint(): void {
  const phones = useAnswer('phones.list', undefined);
  const listed = phones.isError || (phones.isSuccess && phones.data.state !== 'connecting');
  useEffect(() => {
    if (listed) requestAnimationFrame(() => void call('app.firstPaint', undefined));
  }, [listed]);
}
