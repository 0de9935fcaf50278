import './nav.css';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { go, type Route, useRoute } from '../lib/route.ts';

export function NavSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="nav-section">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface NavItemProps {
  /** The item is marked as current on any route that has all of these fields. */
  to: Route;
  /** Marks it on other routes too. */
  active?: boolean;
  icon: LucideIcon;
  label: string;
  /** A second line. */
  detail?: string;
  nested?: boolean;
  /** At the far end: a `Badge` with a count, say. */
  children?: ReactNode;
}

export function NavItem({
  to,
  active,
  icon: Icon,
  label,
  detail,
  nested,
  children,
}: NavItemProps): ReactNode {
  const route = new Map(Object.entries(useRoute()));
  const current = active || Object.entries(to).every(([field, value]) => route.get(field) === value);
  return (
    <button
      type="button"
      className="nav-item"
      data-nested={nested}
      aria-current={current ? 'page' : undefined}
      onClick={() => go(to)}
    >
      <Icon />
      <span className="grow">
        <span className="clip">{label}</span>
        {detail && <span className="clip soft small">{detail}</span>}
      </span>
      {children}
    </button>
  );
}
