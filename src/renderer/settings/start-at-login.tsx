import type { ReactNode } from 'react';
import { Checkbox } from '../components/controls.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { Setting } from './setting.tsx';

const LABEL = 'Start when I log in';

export function StartAtLogin(): ReactNode {
  const { data } = useAnswer('app.startsAtLogin', undefined, { gcTime: 0 });
  const set = useCommand('app.setStartAtLogin');
  return (
    <Setting label={LABEL} text="Albumen starts in the tray, without opening its window.">
      <Checkbox label={LABEL} checked={data ?? false} pending={set.isPending} onChange={set.mutate} />
    </Setting>
  );
}
