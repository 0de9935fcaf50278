import './toasts.css';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { dismissToast, useToasts } from '../lib/toasts.ts';
import { IconButton } from './button.tsx';

export function Toasts(): ReactNode {
  const toasts = useToasts();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Showing it again puts it above any dialog opened since.
    ref.current?.togglePopover(false);
    ref.current?.togglePopover(toasts.length > 0);
  }, [toasts]);

  return (
    <div ref={ref} popover="manual" className="toasts">
      {toasts.map((toast) => (
        <div key={toast.message} className="toast" data-tone={toast.tone} role="alert">
          {toast.tone === 'good' ? <CircleCheck /> : <CircleAlert />}
          <div className="grow selectable">
            <strong>{toast.message}</strong>
            <p className="soft">{toast.detail}</p>
          </div>
          <IconButton icon={X} size="small" label="Dismiss" onClick={() => dismissToast(toast)} />
        </div>
      ))}
    </div>
  );
}
