import { Folder, Settings2, Wifi } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { PhoneList } from '../../shared/ipc/phones.ts';
import { DebuggingButton } from '../components/debugging-button.tsx';
import { Page } from '../components/page.tsx';
import { Loaded, ToneIcon } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { go, replaceRoute } from '../lib/route.ts';
import { ConnectionCard, FolderButton } from './connection.tsx';
import { WirelessButton } from './wireless.tsx';

export function ConnectScreen(): ReactNode {
  const list = useAnswer('phones.list', undefined);
  return (
    <Page
      narrow
      title="Add a phone or folder"
      subtitle="A phone appears here by itself once it is connected."
    >
      <Loaded answer={list}>{(data) => <NextPhone list={data} />}</Loaded>
      <div className="card choice-card">
        <ToneIcon icon={Settings2} />
        <div className="grow">
          <h2 className="plain">To free space as well</h2>
          <p className="soft">It needs one setting on the phone.</p>
        </div>
        <DebuggingButton />
      </div>
      <div className="card choice-card">
        <ToneIcon icon={Wifi} />
        <div className="grow">
          <h2 className="plain">Or go without a cable</h2>
          <p className="soft">For Android 11 and later. A cable is faster.</p>
        </div>
        <WirelessButton />
      </div>
      <div className="card choice-card">
        <ToneIcon icon={Folder} />
        <div className="grow">
          <h2 className="plain">Or use a folder</h2>
          <p className="soft">An SD card or an old backup works like a phone.</p>
        </div>
        <FolderButton label="Choose a folder…" onAdded={(phoneId) => go({ screen: 'phone', phoneId })} />
      </div>
    </Page>
  );
}

/** Shows advice for connections that are not ready, and opens the next phone that becomes ready. */
function NextPhone({ list }: { list: PhoneList }): ReactNode {
  const ready = list.phones.filter((phone) => phone.state === 'ready').map((phone) => phone.id);
  const [readyBefore] = useState(ready);
  const phoneId = ready.find((id) => !readyBefore.includes(id));
  useEffect(() => {
    if (phoneId) replaceRoute({ screen: 'phone', phoneId });
  }, [phoneId]);

  const phone = list.phones.find(({ state }) => state !== 'ready' && state !== 'unplugged');
  if (phone && phone.state !== 'unplugged') return <ConnectionCard state={phone.state} phone={phone} />;
  if (list.state !== 'ready') return <ConnectionCard state={list.state} />;
  return <ConnectionCard state={list.idleState} title="Connect another phone" />;
}
