import type { ReactNode } from 'react';
import type { Warning } from '../../shared/plan.ts';
import { sentenceOf } from '../../shared/reasons.ts';
import { Button } from '../components/button.tsx';
import { DebuggingButton } from '../components/debugging-button.tsx';
import { RepairButton } from '../components/repair-button.tsx';
import { Notice } from '../components/states.tsx';
import { InstallCommand } from '../guide/install-command.tsx';
import { useCommand } from '../lib/calls.ts';
import type { DecisionRoute } from '../lib/route.ts';
import { go } from '../lib/route.ts';

const DECIDED_IN: Partial<Record<Warning['kind'], DecisionRoute['page']>> = {
  conflict: 'conflicts',
  quarantine: 'quarantine',
};

const NEUTRAL: Warning['kind'][] = ['no-ffmpeg', 'needs-debugging'];

interface WarningsProps {
  phoneId: string;
  warnings: Warning[];
  onConfirmed?(): void;
}

export function Warnings({ phoneId, warnings, onConfirmed }: WarningsProps): ReactNode {
  const confirm = useCommand('plans.confirmMissing', onConfirmed);
  function remedyOf({ kind, album, because }: Warning): ReactNode {
    if (kind === 'damaged' || because.code === 'originals-damaged') return <RepairButton />;
    if (kind === 'needs-debugging') return <DebuggingButton size="small" />;
    const page = DECIDED_IN[kind];
    if (page) {
      return (
        <Button size="small" onClick={() => go({ screen: 'decisions', page })}>
          Decide
        </Button>
      );
    }
    if (kind === 'not-covered') {
      return (
        <Button size="small" onClick={() => go({ screen: 'phone', phoneId })}>
          Choose folders
        </Button>
      );
    }
    if (kind === 'too-few-copies') {
      return (
        <Button size="small" onClick={() => go({ screen: 'settings' })}>
          Second copies
        </Button>
      );
    }
    if (kind !== 'mass-disappearance' || album === undefined) return null;
    return (
      <Button size="small" busy={confirm.isPending} onClick={() => confirm.mutate({ phoneId, album })}>
        I removed them myself
      </Button>
    );
  }
  return warnings.map((warning) => (
    <Notice
      key={`${warning.album} ${warning.message}`}
      tone={NEUTRAL.includes(warning.kind) || warning.because.code === 'test-first' ? 'neutral' : 'warning'}
      actions={remedyOf(warning)}
    >
      {warning.kind === 'no-ffmpeg' ? <NoFfmpeg /> : warning.message}
    </Notice>
  ));
}

function NoFfmpeg(): ReactNode {
  return (
    <>
      {sentenceOf({ code: 'no-ffmpeg' })}
      <InstallCommand program="ffmpeg" />
    </>
  );
}
