import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import type { Timeline } from '../../shared/ipc/photos.ts';
import { clamp } from '../lib/clamp.ts';
import { formatMonth } from '../lib/format.ts';

/** The least share of the rail between one year's label and the next. */
const LABEL_GAP = 0.045;

interface MonthRailProps {
  months: Timeline['months'];
  current: number;
  onJump(section: number): void;
}

/** A slider down the side that names the month in view. Each month has the same length of it. */
export function MonthRail({ months, current, onJump }: MonthRailProps): ReactNode {
  const last = months.length - 1;
  const shown = months[Math.min(current, last)];
  if (!shown || last === 0) return null;
  const jump = (section: number): void => onJump(clamp(section, 0, last));
  const topOf = (section: number): { top: string } => ({ top: `${(Math.min(section, last) / last) * 100}%` });

  const years: { year: string; section: number }[] = [];
  for (const [section, { month }] of months.entries()) {
    const year = month.slice(0, 4);
    const above = years.at(-1);
    const opens = months[section - 1]?.month.slice(0, 4) !== year;
    if (opens && (!above || (section - above.section) / last >= LABEL_GAP)) years.push({ year, section });
  }

  function follow({ currentTarget: rail, clientY, pointerId }: PointerEvent): void {
    const { top, height } = rail.getBoundingClientRect();
    if (rail.hasPointerCapture(pointerId)) jump(Math.round(((clientY - top) / height) * last));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -12, PageDown: 12, Home: -last, End: last }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    jump(current + step);
  }

  return (
    <div
      className="month-rail"
      role="slider"
      tabIndex={0}
      aria-label="Month"
      aria-orientation="vertical"
      aria-valuemin={0}
      aria-valuemax={last}
      aria-valuenow={Math.max(0, last - current)}
      aria-valuetext={formatMonth(shown.month)}
      onKeyDown={onKeyDown}
      onPointerMove={follow}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        follow(event);
      }}
    >
      {years.map(({ year, section }) => (
        <span key={year} className="soft figure" style={topOf(section)}>
          {year}
        </span>
      ))}
      <strong className="figure" style={topOf(current)}>
        {formatMonth(shown.month, 'short')}
      </strong>
    </div>
  );
}
