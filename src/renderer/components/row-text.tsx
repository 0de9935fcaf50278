import type { ReactNode } from 'react';
import { formatSize, nameOf } from '../lib/format.ts';

/** The middle of a row: a name above a line or two about it. */
export function RowText({
  name,
  detail,
  hint,
}: {
  name: ReactNode;
  detail: string;
  hint?: string;
}): ReactNode {
  return (
    <span className="grow row-text" title={hint}>
      <span className="clip">{name}</span>
      <span className="soft small">{detail}</span>
    </span>
  );
}

type FileRowProps = { path: string; folder?: string; reason: string; size?: number };

/** The middle and end of a `list-row`: a file, why it is listed, and its size. */
export function FileRowText({ path, folder, reason, size }: FileRowProps): ReactNode {
  const name = (
    <>
      <span>{nameOf(path)}</span>
      {folder && <span className="soft small"> · {folder}</span>}
    </>
  );
  return (
    <>
      <RowText name={name} detail={reason} hint={`${path}\n${reason}`} />
      {size !== undefined && <span className="soft figure">{formatSize(size)}</span>}
    </>
  );
}
