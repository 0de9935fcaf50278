import { Folder, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { type PhoneReport, standingOf } from '../../shared/standing.ts';
import { Button, Spinner } from '../components/button.tsx';
import { Badge } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { usePhoneRun, useRecheck } from '../lib/phones.ts';
import { go, type Route } from '../lib/route.ts';
import { albumName, phoneStateText } from '../phone/words.ts';
import { Figures } from './figures.tsx';
import { IssueLink, When } from './parts.tsx';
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
            <span>{phoneStateText(phone)}</span>
            {linked && <When what="Checked" at={safety.checkedAt} />}
            {linked && <When what="Synced" at={safety.syncedAt} />}
          </p>
        </div>
        {phone.state === 'ready' && <NextStep {...report} />}
      </header>
      {linked && <Figures {...safety} />}
      <Issues {...report} />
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
  // The badge shows something worse than `busy`, so the activity is shown here.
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

function Issues({ phone, safety, busy, problem }: PhoneReport): ReactNode {
  const { orphaned, replacements, deletions, held, unlinked, unchecked, checkedAt } = safety;
  const phoneId = phone.id;
  const page: Route = { screen: 'phone', phoneId };
  // The phone's own page says how to connect it.
  const ifConnected = (route: Route): Route => (phone.state === 'ready' ? route : page);
  return (
    <>
      {problem && (
        <IssueLink tone="danger" to={page}>
          {problem}
        </IssueLink>
      )}
      {orphaned > 0 && (
        <IssueLink tone="danger" to={{ screen: 'decisions', page: 'trash' }}>
          {formatCount(orphaned, 'preview’s original is', 'previews’ originals are')} in the trash, damaged or
          missing
        </IssueLink>
      )}
      {replacements > 0 && (
        <IssueLink tone="accent" to={ifConnected({ screen: 'decisions', page: 'replacements' })}>
          {formatCount(replacements, 'edit awaits', 'edits await')} your decision
        </IssueLink>
      )}
      {deletions > 0 && (
        <IssueLink tone="accent" to={ifConnected({ screen: 'review', scope: { phoneId, goal: 'sync' } })}>
          {formatCount(deletions, 'item')} gone from the phone: keep or trash the library’s copy?
        </IssueLink>
      )}
      {held > 0 && (
        <IssueLink tone="accent" to={{ screen: 'decisions', page: 'quarantine' }}>
          {formatCount(held, 'file is', 'files are')} in quarantine
        </IssueLink>
      )}
      {unchecked.length > 0 && checkedAt !== null && !busy && (
        <IssueLink tone="warning" to={page}>
          Not checked: {unchecked.map((path) => albumName(phone, path)).join(', ')}
        </IssueLink>
      )}
      {unlinked.count > 0 && (
        <IssueLink tone="neutral" to={page}>
          {formatCount(unlinked.count, 'item')} ({formatSize(unlinked.size)}) in{' '}
          {formatCount(unlinked.albums, 'album')} that you have not linked
        </IssueLink>
      )}
    </>
  );
}
