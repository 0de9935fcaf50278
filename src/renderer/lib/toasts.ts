import { create } from 'zustand';
import type { Failure } from '../../shared/ipc/call.ts';

export interface Toast {
  tone: 'good' | 'danger';
  message: string;
  detail?: string;
}

export const useToasts = create<Toast[]>(() => []);

export function dismissToast(gone: Toast): void {
  useToasts.setState((toasts) => toasts.filter((each) => each !== gone), true);
}

function show(added: Toast): void {
  const others = useToasts.getState().filter((each) => each.message !== added.message);
  useToasts.setState([...others.slice(-2), added], true);
}

export function toast(message: string, detail?: string): void {
  const added: Toast = { tone: 'good', message, detail };
  show(added);
  setTimeout(() => dismissToast(added), 6000);
}

/** Stays until it is dismissed. */
export function toastFailure({ message, advice }: Failure): void {
  show({ tone: 'danger', message, detail: advice });
}
