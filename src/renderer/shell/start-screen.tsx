import { type ReactNode, useEffect } from 'react';
import { ErrorState, Loading } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { replaceRoute } from '../lib/route.ts';

export function StartScreen(): ReactNode {
  // A folder that was just added is not in the old list.
  const list = useAnswer('phones.list', undefined, { refetchOnMount: 'always' });
  useEffect(() => {
    if (!list.data || list.isFetching) return;
    const { phones, state } = list.data;
    const first = phones.find((phone) => phone.state === 'ready') ?? phones[0];
    if (phones.some((phone) => phone.albums.length > 0)) replaceRoute({ screen: 'home' });
    else if (first) replaceRoute({ screen: 'phone', phoneId: first.id });
    else if (state !== 'connecting') replaceRoute({ screen: 'connect' });
  }, [list.data, list.isFetching]);
  if (list.error) return <ErrorState failure={list.error} onRetry={list.refetch} />;
  return <Loading label="Looking for phones…" />;
}
