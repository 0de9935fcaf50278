import { type ReactNode, useEffect } from 'react';
import { Loaded } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { goInstead } from '../lib/route.ts';

export function StartScreen(): ReactNode {
  const list = useAnswer('phones.list', undefined);
  useEffect(() => {
    // A folder that was just added is not in the old list.
    if (!list.data || list.isFetching) return;
    const { phones } = list.data;
    const first = phones.find((phone) => phone.state === 'ready') ?? phones[0];
    if (phones.some((phone) => phone.albums.length > 0)) goInstead({ screen: 'home' });
    else goInstead(first ? { screen: 'phone', phoneId: first.id } : { screen: 'connect' });
  }, [list.data, list.isFetching]);
  return <Loaded answer={list}>{() => null}</Loaded>;
}
