import type { DecisionRoute } from '../lib/route.ts';
import './decisions.css';
import type { ReactNode } from 'react';
import { ConflictsScreen } from './conflicts/conflicts-screen.tsx';
import { QuarantineScreen } from './quarantine/quarantine-screen.tsx';
import { RepairScreen } from './repair/repair-screen.tsx';
import { ReplacementsScreen } from './replacements/replacements-screen.tsx';
import { TrashScreen } from './trash/trash-screen.tsx';

export { DecisionsNav } from './nav.tsx';
export { LastCopyBanner } from './trash/last-copy-banner.tsx';
export { Versions } from './versions/versions-dialog.tsx';

const SCREENS = {
  replacements: ReplacementsScreen,
  conflicts: ConflictsScreen,
  quarantine: QuarantineScreen,
  trash: TrashScreen,
  repair: RepairScreen,
};

export function DecisionScreen({ route }: { route: DecisionRoute }): ReactNode {
  const Screen = SCREENS[route.page];
  return <Screen />;
}
