import './guide.css';
import { Check, Smartphone, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { DEBUGGING_STEPS } from '../../shared/phone-advice.ts';
import { Button } from '../components/button.tsx';
import { Page } from '../components/page.tsx';
import { ToneIcon } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { go, goBack } from '../lib/route.ts';
import { AdviceCard, ConnectionCard } from './connection.tsx';
import { InstallCommand } from './install-command.tsx';

const TURN_ON = { title: 'Turn it on in the phone’s settings', steps: DEBUGGING_STEPS };

export function DebuggingScreen(): ReactNode {
  const phones = useAnswer('phones.list', undefined).data?.phones ?? [];
  const lacksAdb = !!useAnswer('app.missingPrograms', undefined).data?.adb;
  const done = phones.filter(({ kind, state }) => kind === 'adb' && state === 'ready');
  const obstacle = phones.map(obstacleOf).find(Boolean);
  const isDone =
    done.length > 0 && !obstacle && !phones.some(({ kind, state }) => kind === 'mtp' && state === 'ready');
  // A phone that had it already is not the one being set up.
  const [doneBefore] = useState(done.map(({ id }) => id));
  const shown = done.filter(({ id }) => isDone || !doneBefore.includes(id));
  return (
    <Page
      narrow
      title="Set up USB debugging"
      subtitle="A backup needs only the cable. Freeing space, restoring and mirroring need this too."
      onBack={goBack}
    >
      {shown.map(({ id, name }) => (
        <div key={id} className="card choice-card" role="status">
          <ToneIcon icon={Check} tone="good" />
          <h2 className="plain grow">{name} is connected with USB debugging</h2>
          <Button variant="primary" onClick={() => go({ screen: 'phone', phoneId: id })}>
            Continue
          </Button>
        </div>
      ))}
      {lacksAdb && !isDone && (
        <section className="card">
          <div className="choice-card">
            <ToneIcon icon={SquareTerminal} />
            <div className="grow">
              <h2 className="plain">Install adb on this computer</h2>
              <p className="soft">It is Android’s own free program for USB debugging.</p>
            </div>
          </div>
          <InstallCommand program="adb" />
        </section>
      )}
      {obstacle ? (
        <ConnectionCard state={obstacle} />
      ) : (
        !isDone && <AdviceCard icon={Smartphone} advice={TURN_ON} />
      )}
    </Page>
  );
}

/** What adb says of a phone that it sees and cannot use. */
function obstacleOf({ kind, state, debugging }: PhoneView): PhoneView['debugging'] {
  if (kind !== 'adb') return debugging;
  return state === 'ready' || state === 'unplugged' ? undefined : state;
}
