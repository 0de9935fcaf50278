import type { ReactNode } from 'react';
import type { CallName, InputOf, OutputOf } from '../../shared/ipc/contract.ts';
import { useCommand } from '../lib/calls.ts';
import { Button, type ButtonProps } from './button.tsx';

export type CommandProps<Name extends CallName> = {
  command: Name;
  onDone?(output: OutputOf<Name>): void;
} & (undefined extends InputOf<Name> ? { input?: InputOf<Name> } : { input: InputOf<Name> });

/** Makes one call when it is pressed, and is busy until the answer comes. */
export function CommandButton<Name extends CallName>(props: CommandProps<Name> & ButtonProps): ReactNode {
  const { command, input, onDone, busy, ...button } = props;
  const { isPending, mutate } = useCommand(command, onDone);
  return <Button {...button} busy={busy || isPending} onClick={() => mutate(input as InputOf<Name>)} />;
}
