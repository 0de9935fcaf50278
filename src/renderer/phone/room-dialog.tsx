import { type ReactNode, useState } from 'react';
import { parseSize, SIZE_ADVICE } from '../../shared/size.ts';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/text-field.tsx';
import { formatSize } from '../lib/format.ts';

interface RoomDialogProps {
  title: string;
  action: string;
  /** In bytes. */
  initial: number | null | undefined;
  children: ReactNode;
  onConfirm(bytes: number): void;
  onClose(): void;
}

/** Asks for an amount of free space. */
export function RoomDialog({ initial, children, onConfirm, ...dialog }: RoomDialogProps): ReactNode {
  const [typed, setTyped] = useState(initial ? formatSize(initial) : '20 GB');
  // Nobody types bytes here, so a bare number is a unit left out.
  const bytes = /[kmgt]/i.test(typed) ? parseSize(typed) : undefined;
  return (
    <FormDialog {...dialog} disabled={!bytes} onConfirm={() => bytes && onConfirm(bytes)}>
      <p className="soft">{children}</p>
      <TextField
        label="Free space"
        data-autofocus
        value={typed}
        hint={bytes ? 'For the phone’s own storage, and for each card with a linked folder.' : SIZE_ADVICE}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
