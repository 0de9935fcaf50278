import { type UseQueryOptions, useQueries } from '@tanstack/react-query';
import { useCallback, useState } from 'react';
import type { Failure, Page, Paging } from '../../shared/ipc/call.ts';
import type { CallName, InputOf, OutputOf } from '../../shared/ipc/contract.ts';
import { question } from './calls.ts';

const PAGE_SIZE = 100;

export type PagedName = { [Name in CallName]: OutputOf<Name> extends Page<unknown> ? Name : never }[CallName];
export type ItemOf<Name extends PagedName> = OutputOf<Name> extends Page<infer Item> ? Item : never;

/** A long list of which only the rows in view are here. Pass it to `Loaded`, then to a virtual list or grid. */
export interface Paged<Item> {
  /** The number of rows. */
  data: number | undefined;
  error: Failure | null;
  refetch(): void;
  /** Undefined until its page arrives. */
  at(index: number): Item | undefined;
  /** Says which rows are in view. */
  show(first: number, last: number): void;
}

export function usePaged<Name extends PagedName>(
  name: Name,
  input: Omit<InputOf<Name>, keyof Paging>,
  options?: Pick<UseQueryOptions, 'gcTime'> & { refetchOnWindowFocus?: 'always' },
): Paged<ItemOf<Name>> {
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(0);
  // The first page is always kept, so that the total is known while others load.
  const pages = [
    ...new Set([0, ...Array.from({ length: lastPage - firstPage + 1 }, (_, n) => firstPage + n)]),
  ];
  const results = useQueries({
    queries: pages.map((page) => ({
      ...question(name, { ...input, offset: page * PAGE_SIZE, limit: PAGE_SIZE } as InputOf<Name>),
      ...options,
    })),
  });
  const loaded = (page: number): Page<ItemOf<Name>> | undefined =>
    results[pages.indexOf(page)]?.data as Page<ItemOf<Name>> | undefined;

  return {
    data: loaded(0)?.total,
    error: results.find((result) => result.error)?.error ?? null,
    refetch: () => {
      for (const result of results) void result.refetch();
    },
    at: (index) => loaded(Math.floor(index / PAGE_SIZE))?.items[index % PAGE_SIZE],
    show: useCallback((first, last) => {
      setFirstPage(Math.floor(first / PAGE_SIZE));
      setLastPage(Math.floor(Math.max(first, last) / PAGE_SIZE));
    }, []),
  };
}
