import { Folder, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { type PhoneReport, standingOf } from '../../shared/standing.ts';
import { Button, Spinner } from '../components/button.tsx';
import { Badge } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { usePhoneRun, useRecheck } from '../lib/phones.ts';
import { go, type Route } from '../lib/route.ts';
import { albumName, phoneStateWords } from '../phone/words.ts';
import { Figures } from './figures.tsx';
import { Concern, When } from './parts.tsx';
import { STANDINGS } from './standings.ts';

export function PhoneCard({ report }: { report: PhoneReport }): ReactNode {
  const { phone, safety, busy } = report;
  const { label, tone, icon } = STANDINGS[standingOf(report)];
  const Icon = phone.kind === 'folder' ? Folder : Smartphone;
  const linked = phone.albums.length > 0;
  return (
    <section className="card home-card" aria-label={phone.name}>
      <header>
        <Icon />
        <div className="grow">
          <div className="row">
            <h2 className="clip">{phone.name}</h2>
            <Badge tone={tone} icon={icon}>
              {busy === 'syncing' ? 'Syncing…' : label}
            </Badge>
          </div>
          <p className="soft small clip dotted">
            <span>{phoneStateWords(phone)}</span>
            {linked && <When what="Checked" at={safety.checkedAt} />}
            {linked && <When what="Synced" at={safety.syncedAt} />}
          </p>
        </div>
        {phone.state === 'ready' && <NextStep {...report} />}
      </header>
      {linked && <Figures {...safety} />}
      <Concerns {...report} />
    </section>
  );
}

function NextStep(report: PhoneReport): ReactNode {
  const { phone, safety, busy } = report;
  const phoneId = phone.id;
  const linked = phone.albums.length > 0;
  const run = usePhoneRun(phoneId);
  const plan = useAnswer('plans.overview', { phoneId }, { enabled: linked }).data;
  useRecheck(phoneId, run ? undefined : plan?.madeAt);
  const step = (label: string, to: Route, variant?: 'primary'): ReactNode => (
    <Button variant={variant} onClick={() => go(to)}>
      {label}
    </Button>
  );
  const review = (goal: 'sync' | 'offload'): Route => ({ screen: 'review', scope: { phoneId, goal } });
  if (run) return step('Show progress', { screen: 'run', runId: run.runId });
  if (!linked) return step('Choose albums', { screen: 'phone', phoneId }, 'primary');
  // Worse news has taken the badge's place.
  if (busy && standingOf(report) !== 'busy') {
    return (
      <span className="row soft small">
        <Spinner /> Checking…
      </span>
    );
  }
  if (busy || !plan) return null;
  if (plan.actions > 0) return step('Review changes', review('sync'), 'primary');
  return safety.freeable > 0 && step('Free up space', review('offload'));
}

function Concerns({ phone, safety, busy, problem }: PhoneReport): ReactNode {
  const { orphaned, replacements, deletions, held, unlinked, unchecked, checkedAt } = safety;
  const phoneId = phone.id;
  const page: Route = { screen: 'phone', phoneId };
  // The phone's own page says how to connect it.
  const oncePlugged = (route: Route): Route => (phone.state === 'ready' ? route : page);
  return (
    <>
      {problem && (
        <Concern tone="danger" to={page}>
          {problem}
        </Concern>
      )}
      {orphaned > 0 && (
        <Concern tone="danger" to={{ screen: 'decisions', page: 'trash' }}>
          {formatCount(orphaned, 'preview’s original is', 'previews’ originals are')} in the trash, damaged or
          missing
        </Concern>
      )}
      {replacements > 0 && (
        <Concern tone="accent" to={oncePlugged({ screen: 'decisions', page: 'replacements' })}>
          {formatCount(replacements, 'edit awaits', 'edits await')} your decision
        </Concern>
      )}
      {deletions > 0 && (
        <Concern tone="accent" to={oncePlugged({ screen: 'review', scope: { phoneId, goal: 'sync' } })}>
          {formatCount(deletions, 'item')} gone from the phone: keep or trash the library’s copy?
        </Concern>
      )}
      {held > 0 && (
        <Concern tone="accent" to={{ screen: 'decisions', page: 'quarantine' }}>
          {formatCount(held, 'file is', 'files are')} in quarantine
        </Concern>
      )}
      {unchecked.length > 0 && checkedAt !== null && !busy && (
        <Concern tone="warning" to={page}>
          Not checked: {unchecked.map((path) => albumName(phone, path)).join(', ')}
        </Concern>
      )}
      {unlinked.count > 0 && (
        <Concern tone="neutral" to={page}>
          {formatCount(unlinked.count, 'item')} ({formatSize(unlinked.size)}) in{' '}
          {formatCount(unlinked.albums, 'album')} that you have not linked
        </Concern>
      )}
    </>
  );
}
