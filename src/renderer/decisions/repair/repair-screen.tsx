import './repair.css';
import { CircleCheck, Search, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RepairView } from '../../../shared/ipc/decisions.ts';
import { Button, Spinner } from '../../components/button.tsx';
import { CommandButton } from '../../components/command-button.tsx';
import { ProgressBar, Segmented } from '../../components/controls.tsx';
import { Page } from '../../components/page.tsx';
import { EmptyState, Loaded, Notice } from '../../components/states.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatNumber, formatRelative, formatSize } from '../../lib/format.ts';
import { DamageList } from './damage.tsx';
import { Displaced, RepairAll } from './displaced.tsx';

type Part = 'damage' | 'displaced';

const STEPS = {
  finding: 'Comparing photos with their earlier copies',
  checking: 'Rereading every file',
  mending: 'Mending',
};

export function RepairScreen(): ReactNode {
  const answer = useAnswer('repair.view', undefined);
  const find = useCommand('repair.find');
  const [chosen, choose] = useState<Part>('damage');
  const check = (): void => find.mutate(undefined);
  const view = answer.data;
  const parts = view ? partsOf(view) : [];
  const part = parts.includes(chosen) ? chosen : parts[0];

  function content(view: RepairView): ReactNode {
    const { doing, found, damage, checked } = view;
    return (
      <>
        {doing && doing !== 'repairing' && <Progress step={doing} />}
        {!doing && !checked && part && (
          <Notice>
            Not every file has been reread here, so there may be more. Check the library to be sure.
          </Notice>
        )}
        {found && found.unchecked > 0 && (
          <Notice tone="warning">
            <strong>{formatCount(found.unchecked, 'photo')} could not be checked.</strong> It may be a
            degraded copy, but a file was unreadable or could not be compared. Mend any damage, then check
            again.
          </Notice>
        )}
        {found && parts.length > 1 && part && (
          <div className="row">
            <Segmented<Part>
              label="What is wrong"
              value={part}
              onChange={choose}
              options={[
                { value: 'damage', label: 'Damaged or missing', count: damage.failed + damage.untried },
                { value: 'displaced', label: 'Displaced', count: found.count - found.healed },
              ]}
            />
          </div>
        )}
        {part === 'damage' && <DamageList {...view} />}
        {part === 'displaced' && found && <Displaced found={found} doing={doing} />}
        {!part && !doing && <NothingListed {...view} onCheck={check} />}
      </>
    );
  }

  const idle = view?.doing === null || view?.doing === 'repairing';
  const actions = view && idle && (part || view.checked) && (
    <>
      <Button icon={Search} disabled={view.doing !== null} onClick={check}>
        {view.checked ? 'Check again' : 'Check the library'}
      </Button>
      {part === 'displaced' && view.found && <RepairAll found={view.found} doing={view.doing} />}
    </>
  );
  return (
    <Page
      title="Repair"
      subtitle="Puts back originals that are damaged, missing or displaced."
      actions={actions}
    >
      <Loaded answer={answer}>{content}</Loaded>
    </Page>
  );
}

function partsOf({ damage: { mended, failed, untried }, found }: RepairView): Part[] {
  const parts: Part[] = mended + failed + untried > 0 ? ['damage'] : [];
  return found?.count ? [...parts, 'displaced'] : parts;
}

function Progress({ step }: { step: keyof typeof STEPS }): ReactNode {
  const { done = 0, total = 0 } =
    useAnswer('repair.progress', undefined, { refetchInterval: 300, gcTime: 0 }).data ?? {};
  return (
    <div className="card repair-progress" role="status">
      <div className="grow">
        <p className="row">
          <Spinner />
          <strong className="grow">{STEPS[step]}…</strong>
          {total > 0 && (
            <span className="soft figure">
              {formatNumber(done)} of {formatNumber(total)}
            </span>
          )}
        </p>
        <ProgressBar label={STEPS[step]} done={done} total={total} />
      </div>
      <CommandButton command="repair.stop">Stop</CommandButton>
    </div>
  );
}

function NothingListed({ checked, found, onCheck }: RepairView & { onCheck(): void }): ReactNode {
  if (!checked || !found) {
    const actions = (
      <Button variant="primary" icon={Search} onClick={onCheck}>
        Check the library
      </Button>
    );
    return (
      <EmptyState icon={Wrench} title="Is every original whole?" actions={actions}>
        The check rereads every file in the library, and looks for small previews that have taken an
        original’s place. A large library takes a while. Checking changes no photo.
      </EmptyState>
    );
  }
  const reread = `${formatCount(checked.count, 'file')} (${formatSize(checked.size)}) reread ${formatRelative(checked.at)}, and none was damaged or missing.`;
  return found.unchecked > 0 ? (
    <EmptyState icon={Search} title="No damage was found">
      {reread}
    </EmptyState>
  ) : (
    <EmptyState icon={CircleCheck} tone="good" title="Nothing needs repair">
      {reread} No photo was a degraded copy of an original in the trash or in its own history.
    </EmptyState>
  );
}
