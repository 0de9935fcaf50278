import { Replace, ShieldQuestionMark, Split, Trash2, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { NavItem, NavSection } from '../components/nav.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatNumber } from '../lib/format.ts';
import type { DecisionRoute } from '../lib/route.ts';

const FIRST = { offset: 0, limit: 1 };

function to(page: DecisionRoute['page']): DecisionRoute {
  return { screen: 'decisions', page };
}

export function DecisionsNav(): ReactNode {
  const replacements = useAnswer('replacements.list', { ...FIRST, state: 'waiting' }).data?.total;
  const conflicts = useAnswer('conflicts.list', FIRST).data?.total;
  const quarantine = useAnswer('quarantine.list', { ...FIRST, which: 'held' }).data?.total;
  return (
    <>
      <NavSection title="To decide">
        <NavItem to={to('replacements')} icon={Replace} label="Replacements">
          <Waiting count={replacements} />
        </NavItem>
        <NavItem to={to('conflicts')} icon={Split} label="Conflicts">
          <Waiting count={conflicts} />
        </NavItem>
        <NavItem to={to('quarantine')} icon={ShieldQuestionMark} label="Quarantine">
          <Waiting count={quarantine} />
        </NavItem>
      </NavSection>
      <NavSection title="Library">
        <NavItem to={to('trash')} icon={Trash2} label="Trash" />
        <NavItem to={to('repair')} icon={Wrench} label="Repair" />
      </NavSection>
    </>
  );
}

function Waiting({ count }: { count: number | undefined }): ReactNode {
  if (!count) return null;
  const figure = formatNumber(count);
  return (
    <span className="badge figure waiting" role="img" aria-label={`${figure} waiting`}>
      {figure}
    </span>
  );
}
