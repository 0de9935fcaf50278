import './guide.css';
import { Archive, ArrowRight, Eye, HardDrive, ShieldCheck, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import { Button } from '../components/button.tsx';
import { Logo } from '../components/logo.tsx';
import { Notice, ToneIcon } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { go } from '../lib/route.ts';
import { dismissFailures } from '../lib/toasts.ts';
import { BackUpEverything } from '../phone/back-up-everything.tsx';
import { OfferNotice } from '../phone/welcome.tsx';
import { ArchiveList } from '../settings/archives.tsx';
import { ChooseLibrary } from '../settings/choose-library.tsx';
import { ConnectServer } from '../settings/connect-server.tsx';
import { ConnectionCard, FolderButton } from './connection.tsx';

const PROMISES = [
  { icon: Eye, title: 'You see it first', text: 'Nothing changes until you have reviewed it.' },
  {
    icon: ShieldCheck,
    title: 'Every copy is checked',
    text: 'Originals stay ordinary files, exactly as taken.',
  },
  { icon: Undo2, title: 'Free space, undo later', text: 'Swap photos for previews, and bring them back.' },
];

function takeFocus(heading: HTMLElement | null): void {
  heading?.focus();
}

export function Guide({ status }: { status: Status }): ReactNode {
  const [step, setStep] = useState<'library' | 'archive' | 'phone'>('library');
  function turnTo(next: typeof step): void {
    dismissFailures();
    setStep(next);
  }
  return (
    <div className="guide">
      <Logo size={60} />
      {step === 'library' && (
        <LibraryStep
          library={status.library}
          warning={status.libraryWarning}
          onArchive={() => turnTo('archive')}
          onNext={() => turnTo('phone')}
        />
      )}
      {step === 'archive' && <ArchiveStep onBack={() => turnTo('library')} onNext={() => turnTo('phone')} />}
      {step === 'phone' && <PhoneStep onBack={() => turnTo('library')} />}
    </div>
  );
}

function LibraryStep({
  library,
  warning,
  onArchive,
  onNext,
}: {
  library: Status['library'];
  warning: string | null;
  onArchive(): void;
  onNext(): void;
}): ReactNode {
  return (
    <>
      <header>
        <h1 ref={takeFocus} tabIndex={-1}>
          Welcome to Albumen
        </h1>
        <p className="soft">Your phone’s photos and videos, safe on this computer.</p>
      </header>
      <div className="promises">
        {PROMISES.map(({ icon, title, text }) => (
          <div key={title}>
            <ToneIcon icon={icon} tone="accent" />
            <h2 className="plain">{title}</h2>
            <p className="soft">{text}</p>
          </div>
        ))}
      </div>
      <div className="card choice-card">
        <ToneIcon icon={HardDrive} />
        <div className="grow">
          <h2 className="plain">Originals will go to your library</h2>
          <p className="soft selectable">{library.location}</p>
        </div>
        {!library.fromEnvironment && (
          <>
            <ConnectServer first label="Use a server…" library={library} />
            <ChooseLibrary first label="Change…" />
          </>
        )}
      </div>
      {warning && <Notice tone="warning">{warning}</Notice>}
      <div className="card choice-card">
        <ToneIcon icon={Archive} />
        <div className="grow">
          <h2 className="plain">Already have photos in folders?</h2>
          <p className="soft">They can stay where they are, and are not copied again.</p>
        </div>
        <Button onClick={onArchive}>Add them…</Button>
      </div>
      <footer className="row">
        <span className="soft grow">Step 1 of 2</span>
        <Button variant="primary" size="large" onClick={onNext}>
          Continue <ArrowRight />
        </Button>
      </footer>
    </>
  );
}

function ArchiveStep({ onBack, onNext }: { onBack(): void; onNext(): void }): ReactNode {
  return (
    <>
      <header>
        <h1 ref={takeFocus} tabIndex={-1}>
          Add the photos you have
        </h1>
        <p className="soft">
          Their folders become albums, and your phone sends only what they lack. Reading goes on while you
          continue.
        </p>
      </header>
      <div className="card">
        <h2 className="spoken">Archives</h2>
        <ArchiveList />
      </div>
      <footer className="row">
        <Button variant="quiet" onClick={onBack}>
          Back
        </Button>
        <span className="grow" />
        <Button variant="primary" size="large" onClick={onNext}>
          Continue <ArrowRight />
        </Button>
      </footer>
    </>
  );
}

function PhoneStep({ onBack }: { onBack(): void }): ReactNode {
  const list = useAnswer('phones.list', undefined).data;
  const save = useCommand('app.save');
  const ready = list?.phones.find((phone) => phone.state === 'ready');
  const offer = useAnswer('phones.offer', { phoneId: ready?.id ?? '' }, { enabled: !!ready }).data;
  const finish = (phoneId?: string): void => {
    if (phoneId) go({ screen: 'phone', phoneId });
    save.mutate({ guideSeen: true });
  };
  return (
    <>
      <header>
        <h1 ref={takeFocus} tabIndex={-1}>
          Connect your phone
        </h1>
        <p className="soft">
          Albumen reaches your photos through the USB cable. Nothing is installed on the phone.
        </p>
      </header>
      <ConnectionCard
        state={ready ? 'ready' : (list?.state ?? 'connecting')}
        phone={list?.phones.find(({ state }) => state === list.state)}
        title={ready && `${ready.name} is connected`}
      />
      {ready && offer && <OfferNotice phoneId={ready.id} offer={offer} onTaken={() => finish(ready.id)} />}
      <footer className="row">
        <Button variant="quiet" onClick={onBack}>
          Back
        </Button>
        <span className="grow" />
        {!ready && <FolderButton label="Use a folder instead…" size="large" onAdded={finish} />}
        <Button size="large" onClick={() => finish(ready?.id)}>
          {ready ? 'Choose albums' : 'Skip for now'}
        </Button>
        {ready && <BackUpEverything phoneId={ready.id} onLinked={() => finish()} />}
      </footer>
    </>
  );
}
