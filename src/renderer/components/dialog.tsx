import './dialog.css';
import { X } from 'lucide-react';
import { type KeyboardEventHandler, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { Button, IconButton } from './button.tsx';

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
