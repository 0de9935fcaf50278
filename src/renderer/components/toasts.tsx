import './toasts.css';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { dismissToast, type Toast, useToasts } from '../lib/toasts.ts';
import { IconButton } from './button.tsx';

const GOOD_NEWS_MS = 6000;

/** A strip at the foot of the page, or of a dialog. It takes room of its own, so that it covers nothing. */
export function Toasts({ dialog }: { dialog?: string }): ReactNode {
  const toasts = useToasts().filter((toast) => toast.dialog === dialog);
  return (
    <div className="toasts">
      {toasts.map((toast) => (
        <OneToast key={toast.message} toast={toast} />
      ))}
    </div>
  );
}

function OneToast({ toast }: { toast: Toast }): ReactNode {
  useEffect(() => {
    const timer = toast.tone === 'good' ? setTimeout(() => dismissToast(toast), GOOD_NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div className="toast" data-tone={toast.tone} role="alert">
      {toast.tone === 'good' ? <CircleCheck /> : <CircleAlert />}
      <p className="grow selectable">
        <strong>{toast.message}</strong> <span className="soft">{toast.detail}</span>
      </p>
      <IconButton icon={X} size="small" label="Dismiss" onClick={() => dismissToast(toast)} />
    </div>
  );
}
