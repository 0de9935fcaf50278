import './dialog.css';
import { X } from 'lucide-react';
import {
  type FormEvent,
  type KeyboardEventHandler,
  type ReactNode,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { CallName, InputOf } from '../../shared/ipc/contract.ts';
import { useCommand } from '../lib/calls.ts';
import { useToastsIn } from '../lib/toasts.ts';
import { Button, type ButtonProps, IconButton } from './button.tsx';
import type { CommandProps } from './command-button.tsx';
import { Toasts } from './toasts.tsx';

interface DialogProps {
  title: string;
  /** `wide` has a fixed height, for lists; `full` fills the window. */
  size?: 'wide' | 'full';
  /** Buttons along the foot. */
  actions?: ReactNode;
  onClose(): void;
  onKeyDown?: KeyboardEventHandler;
  children: ReactNode;
}

/**
 * Modal for as long as it is rendered. The focus starts on `data-autofocus`, and returns where it was. The
 * browser's `<dialog>` traps the focus and handles Escape, so no dialog library is needed.
 */
export function Dialog({ title, size, actions, onClose, onKeyDown, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useToastsIn(titleId);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>('[data-autofocus]') ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className="dialog"
      data-size={size}
      aria-labelledby={titleId}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      // Not `onClose`: it fires a task after Escape, when the next key may already have been handled.
      onCancel={(event) => event.target === event.currentTarget && onClose()}
    >
      <header className="row">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
      <Toasts dialog={titleId} />
      {actions && <footer className="row">{actions}</footer>}
    </dialog>
  );
}

interface ConfirmProps extends Pick<DialogProps, 'title' | 'onClose' | 'children'> {
  /** The confirm button's label. */
  action: string;
  danger?: boolean;
  busy?: boolean;
  disabled?: boolean;
  onConfirm(): void;
}

export function Confirm({ action, danger, busy, disabled, onConfirm, ...dialog }: ConfirmProps): ReactNode {
  const actions = (
    <>
      <Button data-autofocus onClick={dialog.onClose}>
        Cancel
      </Button>
      <Button variant={danger ? 'danger' : 'primary'} busy={busy} disabled={disabled} onClick={onConfirm}>
        {action}
      </Button>
    </>
  );
  return <Dialog {...dialog} actions={actions} />;
}

/** Makes one call when it is confirmed, and closes once that has succeeded. */
export function ConfirmCommand<Name extends CallName>(
  props: CommandProps<Name> & Omit<ConfirmProps, 'onConfirm'>,
): ReactNode {
  const { command, input, onDone, ...confirm } = props;
  const { isPending, mutate } = useCommand(command, (output) => {
    confirm.onClose();
    onDone?.(output);
  });
  return <Confirm {...confirm} busy={isPending} onConfirm={() => mutate(input as InputOf<Name>)} />;
}

/** Its children are a form, which Enter submits. */
export function FormDialog({
  action,
  busy,
  disabled,
  onConfirm,
  children,
  ...dialog
}: ConfirmProps): ReactNode {
  const id = useId();
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={busy} disabled={disabled}>
        {action}
      </Button>
    </>
  );
  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!busy) onConfirm();
  }
  return (
    <Dialog {...dialog} actions={actions}>
      <form id={id} className="stack" onSubmit={submit}>
        {children}
      </form>
    </Dialog>
  );
}

type DialogButtonProps = Omit<ButtonProps, 'children'> & {
  label: string;
  children(close: () => void): ReactNode;
};

/** Opens the dialog that its child draws. */
export function DialogButton({ label, children, ...button }: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}
