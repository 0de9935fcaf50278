import type { ReactNode } from 'react';

export function SettingGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="setting-group" aria-label={title}>
      <h2>{title}</h2>
      <div className="card">{children}</div>
    </section>
  );
}

export function Setting({
  label,
  text,
  children,
}: {
  label: ReactNode;
  text?: ReactNode;
  children: ReactNode;
}): ReactNode {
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
