import './guide.css';
import { Cable, Check, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhoneState } from '../../shared/phone.ts';
import { PHONE_ADVICE } from '../../shared/phone-advice.ts';
import { Button } from '../components/button.tsx';
import { ToneIcon } from '../components/states.tsx';
import { useCommand } from '../lib/calls.ts';

/** A connection's state and what to do about it, read out as it changes. */
export function ConnectionCard({ state, title }: { state: PhoneState; title?: string }): ReactNode {
  const advice = state === 'ready' ? undefined : PHONE_ADVICE[state];
  const waiting = state === 'no-phone' || state === 'connecting';
  return (
    <section className="card" role="status">
      <div className="choice-card">
        {advice ? (
          <ToneIcon icon={Cable} tone={waiting ? 'neutral' : 'warning'} />
        ) : (
          <ToneIcon icon={Check} tone="good" />
        )}
        <div className="grow">
          <h2 className="plain">{title ?? advice?.title}</h2>
          <p className="soft">
            {advice
              ? 'This page follows along as you go.'
              : 'Back up all its photos and videos, or choose albums. You review it first.'}
          </p>
        </div>
      </div>
      {advice && (
        <ol className="steps selectable">
          {advice.steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
    </section>
  );
}

interface FolderButtonProps {
  label: string;
  size?: 'large';
  onAdded(phoneId: string): void;
}

export function FolderButton({ label, size, onAdded }: FolderButtonProps): ReactNode {
  const add = useCommand('phones.addFolder', (phoneId) => phoneId && onAdded(phoneId));
  return (
    <Button icon={FolderOpen} size={size} onClick={() => add.mutate(undefined)}>
      {label}
    </Button>
  );
}
