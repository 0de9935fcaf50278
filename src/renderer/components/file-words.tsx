import type { ReactNode } from 'react';
import { formatSize, nameOf } from '../lib/format.ts';

/** The middle and end of a `list-row`: a file, why it is listed, and its size. */
export function FileWords({
  path,
  reason,
  size,
}: {
  path: string;
  reason: string;
  size?: number;
}): ReactNode {
  return (
    <>
      <span className="grow file-words" title={`${path}\n${reason}`}>
        <span className="clip">{nameOf(path)}</span>
        <span className="soft small">{reason}</span>
      </span>
      {size !== undefined && <span className="soft figure">{formatSize(size)}</span>}
    </>
  );
}
