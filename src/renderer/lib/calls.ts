import {
  focusManager,
  type Query,
  QueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useCallback, useRef } from 'react';
import type { Failure } from '../../shared/ipc/call.ts';
import type { CallName, InputOf, OutputOf, WindowBridge } from '../../shared/ipc/contract.ts';
import { dismissFailures, toastFailure } from './toasts.ts';

declare global {
  interface Window {
    albumen: WindowBridge;
  }
}

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: Failure;
  }
}

/** The main process's answers, cached until it announces a change. */
export const answers = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 60_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

// Electron fires no `visibilitychange` when a person switches between programs.
focusManager.setEventListener((onFocus) => {
  const listener = (): void => onFocus();
  addEventListener('focus', listener);
  return () => removeEventListener('focus', listener);
});

window.albumen.onChange(async (topics) => {
  const predicate = ({ queryKey, meta }: Query): boolean =>
    !meta?.once && (topics.length === 0 || topics.some((topic) => `${queryKey[0]}`.startsWith(`${topic}.`)));
  // An answer already on its way may be from before the change.
  await answers.cancelQueries({ predicate });
  answers.removeQueries({ predicate, type: 'inactive' });
  await answers.invalidateQueries({ predicate });
});

/** Rejects with a `Failure`. */
export async function call<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const reply = await window.albumen.call(name, input);
  if (!reply.ok) throw reply.failure;
  return reply.value;
}

export function question<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
): UseQueryOptions<OutputOf<Name>> {
  return { queryKey: [name, input], queryFn: () => call(name, input) };
}

/** For `useAnswer`: ask once while the component is shown, whatever changes. */
export const ONCE = { meta: { once: true }, gcTime: 0 };

/** Asks main, and asks again whenever the call's topic changes. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  options?: Omit<UseQueryOptions<OutputOf<Name>>, 'queryKey'>,
): UseQueryResult<OutputOf<Name>> {
  return useQuery({ ...question(name, input), ...options });
}

/** A call that changes something: `mutate(input)` makes it, and a failure becomes a toast. */
export function useCommand<Name extends CallName>(
  name: Name,
  onDone?: (output: OutputOf<Name>) => void,
): UseMutationResult<OutputOf<Name>, Failure, InputOf<Name>> {
  /** The input last sent, until its answer comes. A second press can come before `isPending` is drawn. */
  const underWay = useRef<string>(undefined);
  const mutation = useMutation({
    mutationFn: (input: InputOf<Name>) =>
      call(name, input).finally(() => {
        underWay.current = undefined;
      }),
    onSuccess: (output) => onDone?.(output),
    onError: (failure) => toastFailure(failure, true),
  });
  const send = mutation.mutate;
  const mutate = useCallback<typeof send>(
    (...args) => {
      const key = JSON.stringify([args[0]]);
      if (underWay.current === key) return;
      underWay.current = key;
      dismissFailures();
      send(...args);
    },
    [send],
  );
  return { ...mutation, mutate };
}
