import './zoom.css';
import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Zoom } from '../lib/zoom.ts';
import { Button, IconButton } from './button.tsx';

export function ZoomButtons({ zoom }: { zoom: Zoom }): ReactNode {
  return (
    <fieldset className="zoom-buttons" aria-label="Zoom">
      <IconButton icon={ZoomOut} size="small" label="Zoom out" onClick={zoom.zoomOut} />
      <Button variant="quiet" size="small" title="Show the whole picture" onClick={zoom.fit}>
        <span className="figure">{zoom.scale === 1 ? 'Fit' : `${zoom.scale.toFixed(1)}×`}</span>
      </Button>
      <IconButton icon={ZoomIn} size="small" label="Zoom in" onClick={zoom.zoomIn} />
    </fieldset>
  );
}

/** Takes the wheel, the pointer and the keys. Each picture in it goes in a `ZoomLayer`. */
export function ZoomFrame({
  label,
  zoom,
  children,
}: {
  label: string;
  zoom: Zoom;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      className="zoom-frame"
      role="application"
      aria-label={`${label}. Plus and minus zoom, and the arrow keys pan.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
      tabIndex={0}
      data-zoomed={zoom.scale > 1}
      {...zoom.frame}
    >
      {children}
    </div>
  );
}

export function ZoomLayer({ zoom, children }: { zoom: Zoom; children: ReactNode }): ReactNode {
  return (
    <div className="zoom-layer" style={zoom.style}>
      {children}
    </div>
  );
}
