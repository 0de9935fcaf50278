import './page.css';
import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './button.tsx';

interface PageProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  onBack?(): void;
  /** Keeps the content to a readable column, or to a wider one for cards. */
  narrow?: boolean | 'wide';
  children: ReactNode;
}

/** A screen. Its body is a column that scrolls, unless a virtual list in it takes the spare height. */
export function Page({ title, subtitle, actions, onBack, narrow, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // Focuses the heading if the control that had the focus went with the previous screen.
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);

  return (
    <div className="page" data-narrow={narrow}>
      <header className="page-header">
        <div className="page-title">
          {onBack && <IconButton icon={ArrowLeft} label="Back" onClick={onBack} />}
          <div className="grow">
            <h1 ref={heading} tabIndex={-1} className="clip" title={title}>
              {title}
            </h1>
            {subtitle && <p className="soft">{subtitle}</p>}
          </div>
        </div>
        <div className="row">{actions}</div>
      </header>
      <div className="page-body">{children}</div>
    </div>
  );
}
