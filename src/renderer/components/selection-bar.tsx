import './selection-bar.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../lib/format.ts';
import type { Selection } from '../lib/selection.ts';
import { Button, IconButton } from './button.tsx';

interface SelectionBarProps {
  selection: Selection;
  /** Shown while nothing is selected. */
  summary: string;
  /** Beside the summary. */
  aside?: ReactNode;
  children: ReactNode;
}

/** The foot of a page with a selectable list: what is selected, and what can be done with it. */
export function SelectionBar({ selection, summary, aside, children }: SelectionBarProps): ReactNode {
  const { count, total, select } = selection;
  return (
    <footer className="selection-bar row">
      {count > 0 && <IconButton icon={X} size="small" label="Clear selection" onClick={() => select([])} />}
      <span role="status" className="figure">
        {count > 0 ? <strong>{formatNumber(count)} selected</strong> : summary}
      </span>
      {count < total && (
        <Button variant="quiet" size="small" onClick={() => select([[0, total]])}>
          Select all
        </Button>
      )}
      {aside}
      <div className="row selection-actions">{children}</div>
    </footer>
  );
}
