import { useLayoutEffect } from 'react';
import { create } from 'zustand';
import type { Failure } from '../../shared/ipc/call.ts';

export interface Toast {
  tone: 'good' | 'danger';
  message: string;
  detail?: string;
  code?: Failure['code'];
  /** It is about what was asked for in its dialog, and goes when the person closes that. */
  isRefusal?: boolean;
  /** The dialog that shows it. Without one the page does. */
  dialog?: string;
}

export const useToasts = create<Toast[]>(() => []);

/** The ids of the open dialogs, the uppermost last. */
let dialogs: string[] = [];

const INPUTS = ['pointerdown', 'keydown'];

function keep(isKept: (toast: Toast) => boolean): void {
  useToasts.setState((toasts) => (toasts.every(isKept) ? toasts : toasts.filter(isKept)), true);
}

export function dismissToast({ message }: Toast): void {
  keep((each) => each.message !== message);
}

/** All of them, or those with this code. */
export function dismissFailures(code?: Failure['code']): void {
  keep((each) => each.tone === 'good' || (code !== undefined && each.code !== code));
}

/** While this dialog is uppermost, it shows new toasts: a modal dialog leaves nothing outside it to be pressed. */
export function useToastsIn(dialog: string): void {
  useLayoutEffect(() => {
    dialogs = [...dialogs, dialog];
    // A dialog that closes itself on a failure must leave the reason to be read.
    let seen: Toast[] = [];
    const note = (): void => {
      seen = useToasts.getState();
    };
    for (const type of INPUTS) addEventListener(type, note, true);
    return () => {
      for (const type of INPUTS) removeEventListener(type, note, true);
      dialogs = dialogs.filter((each) => each !== dialog);
      keep((each) => each.dialog !== dialog || !each.isRefusal || !seen.includes(each));
      const handOver = (each: Toast): Toast =>
        each.dialog === dialog ? { ...each, dialog: dialogs.at(-1) } : each;
      useToasts.setState((toasts) => toasts.map(handOver), true);
    };
  }, [dialog]);
}

function show(added: Toast): void {
  const others = useToasts.getState().filter((each) => each.message !== added.message);
  useToasts.setState([...others.slice(-2), { ...added, dialog: dialogs.at(-1) }], true);
}

export function toast(message: string, detail?: string): void {
  show({ tone: 'good', message, detail });
}

/** Stays until it is dismissed, another command is given, or the screen is left. */
export function toastFailure({ code, message, advice }: Failure, isRefusal = false): void {
  show({ tone: 'danger', message, detail: advice, code, isRefusal });
}
