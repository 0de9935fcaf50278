import './home.css';
import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { Safety } from '../../shared/ipc/photos.ts';
import type { PhoneReport } from '../../shared/standing.ts';
import { Button } from '../components/button.tsx';
import { Page } from '../components/page.tsx';
import { Loaded, ToneIcon } from '../components/states.tsx';
import { question, useAnswer } from '../lib/calls.ts';
import { formatFailure } from '../lib/format.ts';
import { go } from '../lib/route.ts';
import { LibraryCard } from './library-card.tsx';
import { useMinutes } from './parts.tsx';
import { PhoneCard } from './phone-card.tsx';
import { STANDINGS } from './standings.ts';
import { STILL_CHECKING, verdictOf } from './verdict.ts';

export function HomeScreen({ place }: { place: Status['library'] }): ReactNode {
  // Asked again now and then, since another computer may be using the library.
  const safety = useAnswer('safety.overview', undefined, { refetchInterval: 120_000 });
  const last = useAnswer('safety.last', undefined, { enabled: safety.isPending }).data ?? undefined;
  const phones = useAnswer('phones.list', undefined).data?.phones;
  return (
    <Page title="Is everything safe?" narrow="wide">
      <Loaded answer={{ ...safety, data: safety.data ?? last }} label="Opening your library…">
        {(data) =>
          phones && <Answer safety={data} current={safety.isSuccess} phones={phones} place={place} />
        }
      </Loaded>
    </Page>
  );
}

interface AnswerProps {
  safety: Safety;
  /** False while the figures are the cached ones from last time. */
  current: boolean;
  phones: PhoneView[];
  place: Status['library'];
}

function Answer({ safety, current, phones, place }: AnswerProps): ReactNode {
  useMinutes();
  const reports = useReports(safety, current, phones);
  const { standing, title, text } = current ? verdictOf(reports, safety.library) : STILL_CHECKING;
  const { tone, icon } = STANDINGS[standing];
  return (
    <>
      <section className="verdict" data-tone={tone} aria-label="Answer" aria-live="polite">
        <ToneIcon icon={icon} tone={tone} />
        <div className="grow">
          <h2>{title}</h2>
          <p>{text}</p>
        </div>
        {phones.length === 0 && (
          <Button variant="primary" size="large" onClick={() => go({ screen: 'connect' })}>
            Connect a phone
          </Button>
        )}
      </section>
      {reports.map((report) => (
        <PhoneCard key={report.phone.id} report={report} />
      ))}
      <LibraryCard
        library={safety.library}
        previews={safety.phones.reduce((sum, { previews }) => sum + previews, 0)}
        place={place}
      />
    </>
  );
}

/** Has each connected phone compared, and marks it as being checked until the new result arrives. */
function useReports({ phones: safeties }: Safety, current: boolean, phones: PhoneView[]): PhoneReport[] {
  const runs = useAnswer('runs.active', undefined).data;
  const plans = useQueries({
    queries: phones.map(({ id, state, albums }) => ({
      ...question('plans.overview', { phoneId: id }),
      enabled: state === 'ready' && albums.length > 0,
    })),
  });
  return phones.flatMap((phone, position): PhoneReport | [] => {
    const safety = safeties.find(({ phoneId }) => phoneId === phone.id);
    if (!safety) return [];
    const plan = phone.state === 'ready' ? plans[position] : undefined;
    const syncing = runs?.some(({ phoneId }) => phoneId === phone.id);
    const checking = plan?.isFetching || (plan?.isSuccess && plan.data.madeAt > (safety.checkedAt ?? 0));
    return {
      phone,
      safety,
      busy: syncing ? 'syncing' : checking || !current ? 'checking' : null,
      problem: plan?.error ? formatFailure(plan.error) : null,
    };
  });
}
