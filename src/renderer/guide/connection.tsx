import './guide.css';
import { Cable, Check, FolderOpen, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhoneState } from '../../shared/phone.ts';
import { type Advice, adviceFor, type Circumstances } from '../../shared/phone-advice.ts';
import { Button } from '../components/button.tsx';
import { type Tone, ToneIcon } from '../components/states.tsx';
import { useCommand } from '../lib/calls.ts';
import { InstallCommand } from './install-command.tsx';

interface ConnectionProps {
  state: PhoneState;
  /** The phone that is in this state, if there is one. */
  phone?: Circumstances;
  title?: string;
}

/** A connection's state and what to do about it, read out as it changes. */
export function ConnectionCard({ state, phone, title }: ConnectionProps): ReactNode {
  if (state === 'ready') {
    const text = 'Back up all its photos and videos, or choose albums. You review it first.';
    return <AdviceCard icon={Check} tone="good" text={text} advice={{ title: title ?? '', steps: [] }} />;
  }
  const advice = adviceFor(state, phone);
  const waiting = state === 'no-phone' || state === 'debugging-needed' || state === 'connecting';
  // In place of a command for each system, this system's.
  const steps = state === 'no-adb' ? [] : advice.steps;
  return (
    <AdviceCard
      icon={Cable}
      tone={waiting ? 'neutral' : 'warning'}
      advice={{ title: title ?? advice.title, steps }}
    >
      {state === 'no-adb' && <InstallCommand program="adb" />}
    </AdviceCard>
  );
}

interface AdviceProps {
  icon: LucideIcon;
  tone?: Tone;
  advice: Advice;
  text?: string;
  children?: ReactNode;
}

export function AdviceCard({ icon, tone, advice: { title, steps }, text, children }: AdviceProps): ReactNode {
  return (
    <section className="card" role="status">
      <div className="choice-card">
        <ToneIcon icon={icon} tone={tone} />
        <div className="grow">
          <h2 className="plain">{title}</h2>
          <p className="soft">{text ?? 'This page follows along as you go.'}</p>
        </div>
      </div>
      {steps.length > 0 && (
        <ol className="steps selectable">
          {steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
      {children}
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
