import './compare.css';
import { ChevronsLeftRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Side } from '../../../shared/ipc/decisions.ts';
import { Segmented } from '../../components/controls.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { ZoomButtons, ZoomFrame, ZoomLayer } from '../../components/zoom.tsx';
import { formatMeasures } from '../../lib/format.ts';
import { useZoom, type Zoom } from '../../lib/zoom.ts';
import { modifiedOf } from './words.ts';

export interface Pane {
  label: string;
  side: Side;
  /** Beside the label. */
  badge?: ReactNode;
  /** Below the facts. */
  children?: ReactNode;
}

const MODES = [
  { value: false, label: 'Side by side' },
  { value: true, label: 'Slider' },
];

/** Pictures that zoom and pan together, each above its facts. Two can also be laid under a slider. */
export function Compare({ panes }: { panes: Pane[] }): ReactNode {
  const [wantsSlider, setWantsSlider] = useState(false);
  const zoom = useZoom(panes.map(({ side }) => side.picture).join());
  const pair = panes.length === 2 && panes.every(({ side }) => side.picture !== null);
  const sliding = pair && wantsSlider;
  return (
    <div className="compare">
      <div className="row">
        {pair && <Segmented label="Compare" value={sliding} options={MODES} onChange={setWantsSlider} />}
        <span className="grow" />
        <ZoomButtons zoom={zoom} />
      </div>
      <div className="compare-panes">
        {sliding && <Slider panes={panes} zoom={zoom} />}
        {panes.map((pane, position) => (
          <figure key={position} aria-label={pane.label} style={{ gridColumn: position + 1 }}>
            {!sliding && (
              <ZoomFrame label={pane.label} zoom={zoom}>
                <Picture side={pane.side} zoom={zoom} />
              </ZoomFrame>
            )}
            <Caption {...pane} />
          </figure>
        ))}
      </div>
    </div>
  );
}

function Picture({ side, zoom }: { side: Side; zoom: Zoom }): ReactNode {
  return (
    <ZoomLayer zoom={zoom}>
      <Thumbnail picture={side.picture} name={side.name} size="large" />
    </ZoomLayer>
  );
}

function Slider({ panes, zoom }: { panes: Pane[]; zoom: Zoom }): ReactNode {
  const [split, setSplit] = useState(50);
  const labels = panes.map(({ label }) => label);
  const clips = [`inset(0 ${100 - split}% 0 0)`, `inset(0 0 0 ${split}%)`];
  return (
    <div className="compare-slider">
      <ZoomFrame label={labels.join(' and ')} zoom={zoom}>
        {panes.map(({ label, side }, position) => (
          <div key={label} className="compare-layer" style={{ clipPath: clips[position] }}>
            <Picture side={side} zoom={zoom} />
            <span className="badge">{label}</span>
          </div>
        ))}
      </ZoomFrame>
      <input
        type="range"
        aria-label={`Divider between ${labels.join(' and ')}`}
        value={split}
        onChange={({ target }) => setSplit(target.valueAsNumber)}
      />
      <span className="compare-divider" style={{ left: `${split}%` }}>
        <ChevronsLeftRight />
      </span>
    </div>
  );
}

function Caption({ label, side, badge, children }: Pane): ReactNode {
  return (
    <figcaption>
      <div className="row">
        <strong className="clip" title={label}>
          {label}
        </strong>
        {badge}
      </div>
      <p className="figure selectable">{formatMeasures(side)}</p>
      <p className="soft small">{modifiedOf(side)}</p>
      {children}
    </figcaption>
  );
}
