import { ChevronRight, History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Summary } from '../../shared/run.ts';
import { countsOf } from '../../shared/run-words.ts';
import { Page } from '../components/page.tsx';
import { RowText } from '../components/row-text.tsx';
import { EmptyState, ToneIcon } from '../components/states.tsx';
import { VirtualList } from '../components/virtual.tsx';
import { formatDate, formatNumber } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone } from '../lib/phones.ts';
import { go } from '../lib/route.ts';
import { headlineOf } from './words.ts';

export function ActivityScreen(): ReactNode {
  const runs = usePaged('runs.list', {});
  const empty = (
    <EmptyState icon={History} title="Nothing yet">
      Once you apply changes to a phone, they are listed here.
    </EmptyState>
  );
  return (
    <Page title="Activity" subtitle="Every sync, with what happened to each file.">
      <VirtualList label="Syncs" paged={runs} rowHeight={64} empty={empty}>
        {(run) => <RunRow run={run} />}
      </VirtualList>
    </Page>
  );
}

function RunRow({ run }: { run: Summary }): ReactNode {
  const { title, tone, icon } = headlineOf(run);
  const counts = countsOf(run).map(({ count, label }) => `${formatNumber(count)} ${label.toLowerCase()}`);
  const detail = [usePhone(run.phoneId)?.name, title].filter(Boolean).join(' · ');
  return (
    <button type="button" className="list-row run-row" onClick={() => go({ screen: 'run', runId: run.id })}>
      <ToneIcon icon={icon} tone={tone} />
      <RowText name={counts.join(', ')} detail={detail} />
      <span className="soft figure">{formatDate(run.startedAt)}</span>
      <ChevronRight className="soft" />
    </button>
  );
}
