import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { SelectableGrid, type SelectableHandle } from '../components/selectable-grid.tsx';
import type { Layout, Sections } from '../components/virtual.tsx';
import type { Paged } from '../lib/paged.ts';
import type { Selection } from '../lib/selection.ts';
import { type Viewed, Viewer } from './viewer/viewer.tsx';

interface PhotoGridProps<Item> {
  ref?: RefObject<SelectableHandle | null>;
  paged: Paged<Item>;
  /** A second pager over the same list, since the viewer can step far from the rows in view. */
  viewed: Paged<Item>;
  layout: Layout;
  sections?: Sections;
  selection: Selection;
  /** Heads the viewer's details. */
  about?(item: Item): ReactNode;
  children(item: Item): ReactNode;
}

/** Pictures to select, which open in the viewer. Closing it comes back to the last one seen. */
export function PhotoGrid<Item extends Viewed>(props: PhotoGridProps<Item>): ReactNode {
  const { ref, viewed, about, ...grid } = props;
  const own = useRef<SelectableHandle>(null);
  const handle = ref ?? own;
  const [viewing, setViewing] = useState<number>();
  function close(index: number): void {
    setViewing(undefined);
    handle.current?.goTo(index, 'auto');
  }
  return (
    <>
      <SelectableGrid {...grid} ref={handle} label="Photos and videos" onOpen={setViewing} />
      {viewing !== undefined && <Viewer paged={viewed} start={viewing} about={about} onClose={close} />}
    </>
  );
}
