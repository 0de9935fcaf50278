import type { ReactNode } from 'react';
import { isMtp, waitsForDebugging } from '../../shared/mtp.ts';
import type { PhoneInfo } from '../../shared/phone.ts';
import { DebuggingButton } from '../components/debugging-button.tsx';
import { Notice } from '../components/states.tsx';

/** Beside a choice that has no effect while the phone is connected over MTP. */
export function NeedsDebugging({ phone, task }: { phone: PhoneInfo; task: string }): ReactNode {
  return (
    isMtp(phone) && <Notice actions={<DebuggingButton size="small" />}>{waitsForDebugging(task)}</Notice>
  );
}
