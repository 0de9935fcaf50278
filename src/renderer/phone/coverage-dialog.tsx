import { ArrowLeft, EyeOff, FolderCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { about } from '../../shared/about.ts';
import { EXCLUSION_WORDS, type Exclusion, type GapRow, globWords } from '../../shared/coverage.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Segmented } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { VirtualList } from '../components/virtual.tsx';
import { useCommand } from '../lib/calls.ts';
import { formatTally } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone } from '../lib/phones.ts';
import { LinkDialog } from './link-dialog.tsx';

interface CoverageProps {
  phoneId: string;
  onClose(): void;
}

/** Where a person links or leaves out what no sync would back up, and changes their mind. */
export function CoverageDialog({ phoneId, onClose }: CoverageProps): ReactNode {
  const phone = usePhone(phoneId);
  const [tab, setTab] = useState<'pending' | 'left-out'>('pending');
  const [folder, setFolder] = useState<string>();
  const [linking, setLinking] = useState<string>();
  const options = [
    { value: 'pending' as const, label: 'To decide' },
    { value: 'left-out' as const, label: 'Left out' },
  ];
  return (
    <>
      <Dialog title={`Not backed up from ${phone?.name ?? 'this phone'}`} size="wide" onClose={onClose}>
        {folder === undefined ? (
          <Segmented label="Show" value={tab} options={options} onChange={setTab} />
        ) : (
          <div className="row">
            <IconButton icon={ArrowLeft} label="Back to all folders" onClick={() => setFolder(undefined)} />
            <strong className="clip">{folder}</strong>
          </div>
        )}
        <p className="soft">
          {about(phoneId, 'What you leave out stays only on the phone, and is lost if the phone is wiped.')}
        </p>
        {tab === 'pending' ? (
          <Pending key={folder} phoneId={phoneId} folder={folder} onOpen={setFolder} onLink={setLinking} />
        ) : (
          <LeftOut phoneId={phoneId} />
        )}
      </Dialog>
      {phone && linking !== undefined && (
        <LinkDialog phone={phone} album={linking} onClose={() => setLinking(undefined)} />
      )}
    </>
  );
}

function RowText({ path, text }: { path: string; text: string }): ReactNode {
  return (
    <div className="grow coverage-text">
      <strong className="clip" title={path}>
        {path === '.' ? 'The top folder' : path}
      </strong>
      <span className="soft small clip" title={text}>
        {text}
      </span>
    </div>
  );
}

interface PendingProps {
  phoneId: string;
  folder: string | undefined;
  onOpen(folder: string): void;
  onLink(folder: string): void;
}

function Pending({ phoneId, folder, onOpen, onLink }: PendingProps): ReactNode {
  const rows = usePaged('plans.gaps', { phoneId, folder });
  const exclude = useCommand('exclusions.add');
  const empty = <EmptyState icon={FolderCheck} title="Nothing here to decide" />;
  const row = (gap: GapRow): ReactNode => {
    const { path, reason, linkable, excludable } = gap;
    return (
      <div className="list-row">
        <RowText path={path} text={linkable ? `${formatTally(gap)}. ${reason}` : reason} />
        {linkable && (
          <Button
            size="small"
            variant="quiet"
            aria-label={`Show files in ${path}`}
            onClick={() => onOpen(path)}
          >
            Show files
          </Button>
        )}
        {excludable && (
          <Button
            size="small"
            aria-label={`Leave out ${path}`}
            disabled={exclude.isPending}
            onClick={() => exclude.mutate({ phoneId, paths: [path] })}
          >
            Leave out
          </Button>
        )}
        {linkable && (
          <Button size="small" variant="primary" aria-label={`Back up ${path}`} onClick={() => onLink(path)}>
            Back up…
          </Button>
        )}
      </div>
    );
  };
  return (
    <Loaded answer={rows} label={about(phoneId, 'Looking through the phone…')} empty={empty}>
      {() => (
        <VirtualList label="To decide" paged={rows}>
          {row}
        </VirtualList>
      )}
    </Loaded>
  );
}

function LeftOut({ phoneId }: { phoneId: string }): ReactNode {
  const rows = usePaged('exclusions.list', { phoneId });
  const withGlobs = usePhone(phoneId)?.albums.filter(({ exclude }) => exclude.length > 0) ?? [];
  const undo = useCommand('exclusions.remove');
  const nothing = withGlobs.length > 0 ? 'Nothing else is left out' : 'Nothing is left out';
  const row = ({ path, kind }: Exclusion): ReactNode => (
    <div className="list-row">
      <RowText path={path} text={EXCLUSION_WORDS[kind]} />
      <Button
        size="small"
        aria-label={`Undo leaving out ${path}`}
        disabled={undo.isPending}
        onClick={() => undo.mutate({ phoneId, paths: [path] })}
      >
        Undo
      </Button>
    </div>
  );
  return (
    <>
      {withGlobs.map((link) => (
        <p key={link.path}>
          {globWords(link)}: <strong>{link.exclude.join('; ')}</strong>
        </p>
      ))}
      <VirtualList label="Left out" paged={rows} empty={<EmptyState icon={EyeOff} title={nothing} />}>
        {row}
      </VirtualList>
    </>
  );
}
