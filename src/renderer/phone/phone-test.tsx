import './phone-test.css';
import { CircleCheck, CircleX, type LucideIcon, Minus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  byVolume,
  type PhoneReport,
  reportLines,
  type StepResult,
  TEST_STEPS,
  verdictOf,
} from '../../shared/phone-test.ts';
import { Button } from '../components/button.tsx';
import { CommandButton } from '../components/command-button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Loaded, Notice, type Tone } from '../components/states.tsx';
import { ONCE, useAnswer } from '../lib/calls.ts';
import { formatNumber } from '../lib/format.ts';
import { toast } from '../lib/toasts.ts';

const ICONS: Record<StepResult['outcome'], LucideIcon> = {
  passed: CircleCheck,
  failed: CircleX,
  warning: TriangleAlert,
  skipped: Minus,
};

/** The test starts as it opens. */
export function TestDialog({ phoneId, onClose }: { phoneId: string; onClose(): void }): ReactNode {
  const answer = useAnswer('phones.test', { phoneId }, ONCE);
  const actions = (
    <>
      {answer.data && (
        <CommandButton
          command="app.copyText"
          input={reportLines(answer.data).join('\n')}
          onDone={() => toast('Report copied')}
        >
          Copy report
        </CommandButton>
      )}
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title="Test this phone" actions={actions} onClose={onClose}>
      <Loaded answer={answer} label="Trying each step on generated files…">
        {(report) => <Report report={report} />}
      </Loaded>
    </Dialog>
  );
}

function toneOf({ passed, steps }: PhoneReport): Tone {
  if (!passed) return 'danger';
  return steps.some(({ outcome }) => outcome === 'warning') ? 'warning' : 'good';
}

function Report({ report }: { report: PhoneReport }): ReactNode {
  return (
    <>
      <Notice tone={toneOf(report)}>{verdictOf(report)}</Notice>
      {byVolume(report.steps).map(({ title, steps }) => (
        <section key={title} className="phone-test">
          <h3>{title}</h3>
          <ul>
            {steps.map((result) => (
              <Step key={result.step} {...result} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function Step({ step, outcome, milliseconds, detail }: StepResult): ReactNode {
  const Icon = ICONS[outcome];
  return (
    <li data-outcome={outcome}>
      <Icon role="img" aria-label={outcome} />
      <div className="grow selectable">
        {TEST_STEPS[step].title}
        {detail && <div className="soft small">{detail}</div>}
      </div>
      <span className="soft small">
        {outcome === 'skipped' ? 'Not tried' : `${formatNumber(milliseconds)} ms`}
      </span>
    </li>
  );
}
