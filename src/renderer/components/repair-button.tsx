import type { ReactNode } from 'react';
import { go } from '../lib/route.ts';
import { Button } from './button.tsx';

/** The way on from a notice about damage. */
export function RepairButton(): ReactNode {
  return (
    <Button size="small" onClick={() => go({ screen: 'decisions', page: 'repair' })}>
      Open Repair
    </Button>
  );
}
