import './home.css';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status as AppStatus } from '../../shared/ipc/app.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { Figures, Status } from '../../shared/status.ts';
import { Button } from '../components/button.tsx';
import { Page } from '../components/page.tsx';
import { Loaded, ToneIcon } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { go } from '../lib/route.ts';
import { Issues } from './issues.tsx';
import { LibraryCard } from './library-card.tsx';
import { useMinutes } from './parts.tsx';
import { PhoneCard } from './phone-card.tsx';
import { STANDINGS } from './standings.ts';
import { STILL_CHECKING, verdictDuring, verdictOf } from './verdict.ts';

const SHORTEST_PAUSE = 3000;
const LONGEST_PAUSE = 60_000;
/** Between two looks it rests this many times as long as one takes. */
const REST = 3;

export function HomeScreen({ place }: { place: AppStatus['library'] }): ReactNode {
  const [askedAt, setAskedAt] = useState(Date.now);
  const answer = useAnswer('safety.status', undefined, {
    refetchOnMount: 'always',
    refetchOnWindowFocus: 'always',
    refetchInterval({ state: { data, dataUpdatedAt } }) {
      const took = data ? dataUpdatedAt - data.checkedAt : 0;
      return Math.min(Math.max(took * REST, SHORTEST_PAUSE), LONGEST_PAUSE);
    },
  });
  const checkAgain = useCommand('safety.checkAgain');
  const last = useAnswer('safety.last', undefined, { enabled: answer.isPending }).data ?? undefined;
  const phones = useAnswer('phones.list', undefined).data?.phones;

  const isUnseen = ({ id, state }: PhoneView): boolean =>
    state === 'ready' && !answer.data?.phones.some((phone) => phone.id === id && phone.current);
  // An answer from before the screen was opened, the button was pressed or a phone came is not given.
  const isOld =
    answer.dataUpdatedAt < askedAt || (answer.isFetching && answer.data?.safe && phones?.some(isUnseen));
  const status = isOld || answer.isError ? undefined : answer.data;
  const onCheck = (): void => {
    setAskedAt(Date.now());
    checkAgain.mutate(undefined);
  };
  return (
    <Page title="Is everything safe?" narrow="wide">
      <Loaded
        answer={{ ...answer, data: answer.isError ? undefined : (answer.data ?? last) }}
        label="Checking…"
      >
        {(figures: Figures) => phones && <Answer {...{ figures, status, phones, place, onCheck }} />}
      </Loaded>
    </Page>
  );
}

interface AnswerProps {
  figures: Figures;
  /** Undefined while the figures are those of last time. */
  status: Status | undefined;
  phones: PhoneView[];
  place: AppStatus['library'];
  onCheck(): void;
}

function Answer({ figures, status, phones, place, onCheck }: AnswerProps): ReactNode {
  useMinutes();
  const during = verdictDuring(useAnswer('runs.active', undefined).data ?? []);
  const verdict = status ? verdictOf(status) : STILL_CHECKING;
  const { standing, title, text } = during && verdict.standing !== 'lost' ? during : verdict;
  const { tone, icon } = STANDINGS[standing];
  return (
    <>
      <section className="verdict" data-tone={tone} aria-label="Answer" aria-live="polite">
        <ToneIcon icon={icon} tone={tone} />
        <div className="grow">
          <h2>{title}</h2>
          <p>{text}</p>
        </div>
        {standing === 'unlinked' ? (
          <Button variant="primary" size="large" onClick={() => go({ screen: 'connect' })}>
            Connect a phone
          </Button>
        ) : (
          <Button icon={RefreshCw} busy={!status} onClick={onCheck}>
            Check again
          </Button>
        )}
      </section>
      {phones.map((phone) => {
        const its = figures.phones.find(({ id }) => id === phone.id);
        return its && <PhoneCard key={phone.id} phone={phone} figures={its} status={status} />;
      })}
      <LibraryCard library={figures.library} place={place}>
        {status && <Issues status={status} />}
      </LibraryCard>
    </>
  );
}
