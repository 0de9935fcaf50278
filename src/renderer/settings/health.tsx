import type { ReactNode } from 'react';
import { ErrorState } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatDuration, formatNumber, formatSize } from '../lib/format.ts';
import { SettingGroup } from './setting.tsx';

const ASK_EVERY = 30_000;

/** Shows nothing for a server that reports no health. */
export function Health(): ReactNode {
  const { data, error, refetch } = useAnswer('library.health', undefined, {
    refetchInterval: ASK_EVERY,
    staleTime: 0,
  });
  if (error) {
    return (
      <SettingGroup title="Server health">
        <ErrorState failure={error} onRetry={refetch} />
      </SettingGroup>
    );
  }
  if (!data) return null;
  const { commits, conflicts, oldestCursor, orphanBytes, failedChecks } = data;
  return (
    <SettingGroup title="Server health">
      <dl className="health">
        <Figure
          label="Conflicts"
          value={(conflicts / (commits || 1)).toLocaleString('en', {
            style: 'percent',
            maximumSignificantDigits: 2,
          })}
          note={`${formatNumber(conflicts)} in ${formatCount(commits, 'upload')}`}
        />
        <Figure
          label="Furthest behind"
          value={oldestCursor ? formatDuration(oldestCursor.behindMs / 1000) : 'None'}
          note={oldestCursor?.device ?? 'Every device is up to date'}
        />
        <Figure label="Unused storage" value={formatSize(orphanBytes)} note="Reclaimed at clean-up" />
        <Figure
          label="Failed checks"
          value={formatNumber(failedChecks)}
          note={failedChecks > 0 ? 'Stored files are damaged' : 'No damage is known'}
          alarming={failedChecks > 0}
        />
      </dl>
    </SettingGroup>
  );
}

function Figure(props: { label: string; value: string; note: string; alarming?: boolean }): ReactNode {
  return (
    <div data-alarming={props.alarming || undefined}>
      <dt className="soft small">{props.label}</dt>
      <dd className="figure">{props.value}</dd>
      <dd className="soft small">{props.note}</dd>
    </div>
  );
}
