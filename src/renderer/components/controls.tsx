import './controls.css';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { formatNumber } from '../lib/format.ts';
import { useShortcut } from '../lib/shortcut.ts';

interface CheckboxProps {
  checked: boolean | 'mixed';
  onChange(checked: boolean): void;
  /** The main process has not yet answered a click. */
  pending?: boolean;
  /** The accessible name, for a checkbox without children. */
  label?: string;
  /** The class of the label around the box and its children. */
  className?: string;
  children?: ReactNode;
}

/** Updates optimistically, before the main process confirms the change. */
export function Checkbox({
  checked,
  onChange,
  pending,
  label,
  className = 'row',
  children,
}: CheckboxProps): ReactNode {
  const [shown, setShown] = useState(checked);
  useEffect(() => setShown(checked), [checked]);
  useEffect(() => {
    if (pending || shown === checked) return undefined;
    // A refused change leaves `checked` as it was, so a timer reverts the optimistic state.
    const timer = setTimeout(() => setShown(checked), 800);
    return () => clearTimeout(timer);
  }, [pending, shown, checked]);
  return (
    <label className={className}>
      <input
        type="checkbox"
        className="checkbox"
        aria-label={label}
        ref={(input) => {
          if (input) input.indeterminate = shown === 'mixed';
        }}
        checked={shown === true}
        onChange={({ target }) => {
          setShown(target.checked);
          onChange(target.checked);
        }}
      />
      {children}
    </label>
  );
}

export interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string; count?: number }[];
  onChange(value: Value): void;
}

/** Radio buttons drawn as one strip. */
export function Segmented<Value>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.label}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
          {option.count !== undefined && <span className="soft figure"> {formatNumber(option.count)}</span>}
        </label>
      ))}
    </div>
  );
}

export function Select<Value>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <select
      className="field"
      aria-label={label}
      value={options.findIndex((option) => option.value === value)}
      onChange={({ target }) => {
        const chosen = options[Number(target.value)];
        if (chosen) onChange(chosen.value);
      }}
    >
      {options.map((option, index) => (
        <option key={index} value={index}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

interface SearchFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function SearchField({ label, value, onChange }: SearchFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcut('f', () => input.current?.select());
  return (
    <label className="search-field">
      <Search />
      <input
        ref={input}
        type="search"
        className="field"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}

export function ProgressBar({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number;
}): ReactNode {
  return <progress className="progress" aria-label={label} value={done} max={total || 1} />;
}

/** Labelled facts. Those with no value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt className="soft small">{label}</dt>
            <dd className="selectable">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
