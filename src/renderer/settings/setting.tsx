import type { ReactNode } from 'react';
import { type ChoiceProps, Select } from '../components/controls.tsx';

export function SettingGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="setting-group" aria-label={title}>
      <h2>{title}</h2>
      <div className="card">{children}</div>
    </section>
  );
}

type SettingProps = { label: ReactNode; text?: ReactNode; children: ReactNode };

export function Setting({ label, text, children }: SettingProps): ReactNode {
  return (
    <div className="setting row">
      <div className="grow">
        <h3>{label}</h3>
        <div className="soft selectable">{text}</div>
      </div>
      {children}
    </div>
  );
}

export function SelectSetting<Value>({ text, ...choice }: ChoiceProps<Value> & { text: string }): ReactNode {
  return (
    <Setting label={choice.label} text={text}>
      <Select {...choice} />
    </Setting>
  );
}
