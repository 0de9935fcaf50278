import type { ReactNode } from 'react';
import { about } from '../../shared/about.ts';
import type { Tally } from '../../shared/ipc/call.ts';
import type { PhoneStatus } from '../../shared/status.ts';
import { formatCount, formatNumber, formatSize } from '../lib/format.ts';

/** Where a phone's originals are, as a bar and in numbers. */
export function Figures(status: PhoneStatus): ReactNode {
  const { phoneOnly, both, libraryOnly, previews, freeable } = status;
  const shares = Object.entries({ phone: phoneOnly.count, both: both.count, library: libraryOnly.count });
  return (
    <>
      <div className="shares">
        {shares.map(
          ([place, count]) =>
            count > 0 && <span key={place} data-place={place} style={{ flexGrow: count }} />,
        )}
      </div>
      <dl className="figures">
        <Figure place="phone" label={about(status.id, 'Only on the phone')} {...phoneOnlyFigure(status)} />
        <Figure place="both" label="In both" value={formatNumber(both.count)} detail={sizeOf(both)} />
        <Figure
          place="library"
          label="Only in the library"
          value={formatNumber(libraryOnly.count)}
          detail={sizeOf(libraryOnly) + (previews > 0 ? ` · ${formatCount(previews, 'preview')}` : '')}
        />
        <Figure
          label="Could be freed"
          value={freeable > 0 ? formatSize(freeable) : 'None'}
          detail={freeable > 0 ? 'a rough estimate' : ''}
        />
      </dl>
    </>
  );
}

function sizeOf({ count, size }: Tally): string {
  return count > 0 ? formatSize(size) : '';
}

interface FigureValue {
  value: string;
  detail: string;
}

/** An unchecked folder may hold anything, so the count is then a lower bound. */
function phoneOnlyFigure({ phoneOnly: { count, size }, complete }: PhoneStatus): FigureValue {
  if (complete) return { value: formatNumber(count), detail: sizeOf({ count, size }) };
  if (count === 0) return { value: 'Unknown', detail: 'until it is checked' };
  return { value: `${formatNumber(count)} or more`, detail: formatSize(size) };
}

function Figure({ place, label, value, detail }: FigureValue & { place?: string; label: string }): ReactNode {
  return (
    <div>
      <dt className="soft small" data-place={place}>
        {label}
      </dt>
      <dd>
        <strong className="figure">{value}</strong> <span className="soft small">{detail}</span>
      </dd>
    </div>
  );
}
