import './button.css';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, type ReactNode, useRef } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  /** A screen has at most one `primary`. */
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  size?: 'small' | 'large';
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, without giving up the focus. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size, icon: Icon, busy, onClick, children, ...rest } = props;
  const wasPressed = useRef(false);
  function press(event: MouseEvent<HTMLButtonElement>): void {
    // The second click of a double click may land on a button that the first has brought up.
    const isStray = event.detail > 1 && !wasPressed.current;
    if (busy || isStray) event.preventDefault();
    else {
      wasPressed.current = true;
      onClick?.(event);
    }
  }
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      data-size={size}
      aria-disabled={busy || undefined}
      onClick={press}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="quiet" className="button icon-button" aria-label={label} title={label} {...rest} />;
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}
