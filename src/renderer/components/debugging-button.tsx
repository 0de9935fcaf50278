import type { ReactNode } from 'react';
import { go } from '../lib/route.ts';
import { Button, type ButtonProps } from './button.tsx';

export function DebuggingButton(props: Pick<ButtonProps, 'size' | 'variant'>): ReactNode {
  return (
    <Button {...props} onClick={() => go({ screen: 'debugging' })}>
      Set up USB debugging
    </Button>
  );
}
