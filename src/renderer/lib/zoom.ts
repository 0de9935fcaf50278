import {
  type ComponentProps,
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  useState,
} from 'react';
import { clamp } from './clamp.ts';

const MAX_SCALE = 8;
const STEP = 1.5;
const NUDGE = 0.1;

/** Offsets are fractions of a frame, so one view fits every frame whatever the window's size. */
interface View {
  scale: number;
  x: number;
  y: number;
}

const WHOLE: View = { scale: 1, x: 0, y: 0 };

function panned({ scale, x, y }: View, right: number, down: number): View {
  return { scale, x: clamp(x + right, 1 - scale, 0), y: clamp(y + down, 1 - scale, 0) };
}

/** Keeps the point `at` where it is. */
function zoomed(view: View, factor: number, at = { x: 0.5, y: 0.5 }): View {
  const scale = clamp(view.scale * factor, 1, MAX_SCALE);
  const shift = 1 - scale / view.scale;
  return panned({ ...view, scale }, (at.x - view.x) * shift, (at.y - view.y) * shift);
}

const KEYS: Record<string, (view: View) => View> = {
  '+': (view) => zoomed(view, STEP),
  '=': (view) => zoomed(view, STEP),
  '-': (view) => zoomed(view, 1 / STEP),
  '0': () => WHOLE,
  ArrowLeft: (view) => panned(view, NUDGE, 0),
  ArrowRight: (view) => panned(view, -NUDGE, 0),
  ArrowUp: (view) => panned(view, 0, NUDGE),
  ArrowDown: (view) => panned(view, 0, -NUDGE),
};

function pointOf({ currentTarget, clientX, clientY }: MouseEvent): { x: number; y: number } {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

export interface Zoom {
  scale: number;
  zoomIn(): void;
  zoomOut(): void;
  fit(): void;
  onKeyDown(event: KeyboardEvent): void;
  /** For each picture. */
  style: CSSProperties;
  /** For the frame round each picture. */
  frame: ComponentProps<'div'>;
}

/** One zoom and position for several pictures. It starts over when `subject` changes. */
export function useZoom(subject: string): Zoom {
  const [kept, setKept] = useState({ subject, view: WHOLE });
  const viewOf = (state: typeof kept): View => (state.subject === subject ? state.view : WHOLE);
  const change = (next: (view: View) => View): void =>
    setKept((state) => ({ subject, view: next(viewOf(state)) }));
  const zoomAt = (event: MouseEvent, factor: number): void => {
    const at = pointOf(event);
    change((view) => zoomed(view, factor, at));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = KEYS[event.key];
    if (!next) return;
    event.preventDefault();
    change(next);
  };
  const { scale, x, y } = viewOf(kept);

  return {
    scale,
    zoomIn: () => change((view) => zoomed(view, STEP)),
    zoomOut: () => change((view) => zoomed(view, 1 / STEP)),
    fit: () => change(() => WHOLE),
    onKeyDown,
    style: { transform: `translate(${x * 100}%, ${y * 100}%) scale(${scale})` },
    frame: {
      onWheel: (event) => zoomAt(event, 2 ** (-event.deltaY / 400)),
      onDoubleClick: (event) => zoomAt(event, scale > 1 ? 0 : 3),
      onPointerDown: ({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId),
      onPointerMove: ({ currentTarget: frame, pointerId, movementX, movementY }) => {
        if (!frame.hasPointerCapture(pointerId)) return;
        change((view) => panned(view, movementX / frame.clientWidth, movementY / frame.clientHeight));
      },
      onKeyDown,
    },
  };
}
