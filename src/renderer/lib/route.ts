import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { PhotoQuery } from '../../shared/ipc/photos.ts';
import type { Scope } from '../../shared/ipc/plans.ts';
import { dismissFailures } from './toasts.ts';

export interface DecisionRoute {
  screen: 'decisions';
  page: 'replacements' | 'conflicts' | 'quarantine' | 'trash' | 'repair';
}

export type Route =
  /** Home once an album is linked; until then the first phone, or how to connect one. */
  | { screen: 'start' }
  | { screen: 'home' }
  /** The library's timeline, or one album's. */
  | { screen: 'photos'; album?: string; kind?: PhotoQuery['kind'] }
  /** The library's outermost albums, or those inside one. */
  | { screen: 'albums'; album?: string }
  | { screen: 'connect' }
  | { screen: 'debugging' }
  | { screen: 'phone'; phoneId: string }
  | { screen: 'album'; phoneId: string; album: string }
  | { screen: 'review'; scope: Scope }
  | { screen: 'run'; runId: string }
  | { screen: 'activity' }
  | { screen: 'settings' }
  | DecisionRoute;

const START: Route = { screen: 'start' };
const useHistory = create<Route[]>(() => []);

export function useRoute(): Route {
  return useHistory((history) => history.at(-1) ?? START);
}

const kept = new WeakMap<Route, unknown>();

/** One piece of a screen's state, which `goBack` restores. */
export function useKeptState<State>(initial: State): [State, (state: State) => void] {
  const route = useRoute();
  const [state, setState] = useState((kept.get(route) as State | undefined) ?? initial);
  useEffect(() => void kept.set(route, state), [route, state]);
  return [state, setState];
}

/** The phone whose screens were last visited, if any. */
export function useLastPhoneId(): string | undefined {
  return useHistory((history) => history.findLast((route) => 'phoneId' in route)?.phoneId);
}

export function go(route: Route): void {
  dismissFailures();
  useHistory.setState((history) => [...history.slice(-20), route], true);
}

/** Goes there in place of this screen, which `goBack` then skips. */
export function replaceRoute(route: Route): void {
  useHistory.setState((history) => [...history.slice(0, -1), route], true);
}

export function goBack(): void {
  dismissFailures();
  useHistory.setState((history) => history.slice(0, -1), true);
}
