import { Columns2, Minus } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { ActionGroup, ActionRow, ReviewView } from '../../shared/ipc/plans.ts';
import type { ActionKind } from '../../shared/plan.ts';
import { ACTIONS } from '../../shared/plan-words.ts';
import { Button } from '../components/button.tsx';
import { Checkbox } from '../components/controls.tsx';
import { FileRowText } from '../components/row-text.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { VirtualList } from '../components/virtual.tsx';
import { useAbout } from '../lib/about.ts';
import { useCommand } from '../lib/calls.ts';
import { formatCount, formatNumber, formatSize } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { go } from '../lib/route.ts';
import { LeftList } from './left-list.tsx';

const LEFT = { label: 'Left alone', text: 'These stay as they are, each for the reason given.' };

/** The kinds of action down one side, and the chosen kind's files beside them. */
export function Groups({ reviewId, review }: { reviewId: string; review: ReviewView }): ReactNode {
  const [shown, setShown] = useState<ActionKind | 'left'>(review.groups[0]?.kind ?? 'left');
  const tick = useCommand('review.tick');
  const words = shown === 'left' ? LEFT : ACTIONS[shown];
  const [label, text] = [words.label, useAbout()(words.text)];
  const opener = (kind: typeof shown, title: string, detail: string): ReactNode => (
    <button type="button" className="grow" aria-pressed={kind === shown} onClick={() => setShown(kind)}>
      <strong>{title}</strong>
      <span className="soft small">{detail}</span>
    </button>
  );

  return (
    <div className="review">
      <ul className="review-groups" aria-label="Kinds of change">
        {review.groups.map((group) => (
          <li key={group.kind}>
            <Checkbox
              label={`${ACTIONS[group.kind].label}: all`}
              checked={group.ticked.count > 0 && (group.ticked.count === group.all.count || 'mixed')}
              pending={tick.isPending}
              onChange={(ticked) => tick.mutate({ reviewId, kind: group.kind, ticked })}
            />
            {opener(group.kind, ACTIONS[group.kind].label, detailOf(group))}
          </li>
        ))}
        {review.left > 0 && (
          <li>
            <Minus className="soft" />
            {opener('left', LEFT.label, formatCount(review.left, 'file'))}
          </li>
        )}
      </ul>
      <section className="card review-files" aria-label={label}>
        <header className="row">
          <p className="grow soft">{text}</p>
          {shown === 'replace' && (
            <Button icon={Columns2} onClick={() => go({ screen: 'decisions', page: 'replacements' })}>
              Compare
            </Button>
          )}
        </header>
        {shown === 'left' ? (
          <LeftFiles reviewId={reviewId} />
        ) : (
          <Actions key={shown} reviewId={reviewId} kind={shown} />
        )}
      </section>
    </div>
  );
}

function detailOf({ kind, all, ticked, stores, frees }: ActionGroup): string {
  const of = ticked.count === all.count ? '' : `${formatNumber(ticked.count)} of `;
  const count = of + formatCount(all.count, 'file');
  if (kind === 'trash') return `${count}. Asked only once: unticked ones stay in your library.`;
  if (stores > 0) return `${count}. Unticked edits are stored, and replace nothing.`;
  if (ticked.count === 0) return count;
  return `${count} · ${kind === 'offload' ? `frees ${formatSize(frees)}` : formatSize(ticked.size)}`;
}

function LeftFiles({ reviewId }: { reviewId: string }): ReactNode {
  return <LeftList paged={usePaged('review.left', { reviewId })} />;
}

function Actions({ reviewId, kind }: { reviewId: string; kind: ActionKind }): ReactNode {
  const actions = usePaged('review.actions', { reviewId, kind });
  const tick = useCommand('review.tick');
  const anchor = useRef<string>(undefined);
  const shifted = useRef(false);
  const press = (id: string, ticked: boolean): void => {
    tick.mutate({ reviewId, kind, between: [(shifted.current && anchor.current) || id, id], ticked });
    anchor.current = id;
  };
  const row = ({ id, path, folder, reason, size, picture, ticked }: ActionRow): ReactNode => (
    <Checkbox
      className="list-row"
      checked={ticked}
      pending={tick.isPending}
      onChange={(now) => press(id, now)}
    >
      <Thumbnail picture={picture} name={path} />
      <FileRowText path={path} folder={folder} reason={reason} size={size} />
    </Checkbox>
  );
  return (
    <div
      className="review-actions"
      onClickCapture={({ shiftKey }) => {
        shifted.current = shiftKey;
      }}
    >
      <VirtualList label={ACTIONS[kind].label} paged={actions}>
        {row}
      </VirtualList>
    </div>
  );
}
