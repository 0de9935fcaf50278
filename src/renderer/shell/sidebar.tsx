import {
  Folder,
  GalleryVerticalEnd,
  History,
  House,
  Image,
  Images,
  Plus,
  Settings,
  Smartphone,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { percentOf } from '../../shared/ipc/run-state.ts';
import { distinctNames, nameOf } from '../../shared/names.ts';
import { EVERYTHING } from '../../shared/phone.ts';
import { Spinner } from '../components/button.tsx';
import { Logo } from '../components/logo.tsx';
import { NavItem, NavSection } from '../components/nav.tsx';
import { DecisionsNav } from '../decisions/index.tsx';
import { useAnswer } from '../lib/calls.ts';
import { usePhoneRun } from '../lib/phones.ts';
import { useLastPhoneId, useRoute } from '../lib/route.ts';
import { phoneStateText } from '../phone/words.ts';

/** More would push the decisions out of sight. */
const MOST_ALBUMS = 4;

export function Sidebar(): ReactNode {
  const route = useRoute();
  const inAlbum = route.screen === 'photos' && route.album !== undefined;
  const phones = useAnswer('phones.list', undefined).data?.phones ?? [];
  // Only one phone lists its albums, or two phones would push the decisions out of sight.
  const lastPhoneId = useLastPhoneId();
  const linked = phones.filter(({ albums }) => albums.length > 0);
  const unfolded = linked.length === 1 ? linked[0]?.id : lastPhoneId;
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <header className="row">
        <Logo size={28} />
        Albumen
      </header>
      <div className="sidebar-sections">
        <div className="nav-section">
          <NavItem to={{ screen: 'home' }} icon={House} label="Home" />
          <NavItem to={{ screen: 'photos', album: undefined }} icon={Image} label="Photos" />
          <NavItem to={{ screen: 'albums' }} active={inAlbum} icon={GalleryVerticalEnd} label="Albums" />
        </div>
        <NavSection title="Phones">
          {phones.map((phone) => (
            <PhoneItems key={phone.id} phone={phone} unfolded={phone.id === unfolded} />
          ))}
          <NavItem to={{ screen: 'connect' }} icon={Plus} label="Add a phone or folder" />
        </NavSection>
        <DecisionsNav />
      </div>
      <footer>
        <NavItem
          to={{ screen: 'activity' }}
          active={route.screen === 'run'}
          icon={History}
          label="Activity"
        />
        <NavItem to={{ screen: 'settings' }} icon={Settings} label="Settings" />
      </footer>
    </nav>
  );
}

function PhoneItems({ phone, unfolded }: { phone: PhoneView; unfolded: boolean }): ReactNode {
  const phoneId = phone.id;
  const route = useRoute();
  const run = usePhoneRun(phoneId);
  const doing = run && `${run.state === 'paused' ? 'Paused' : 'Syncing'} · ${percentOf(run)}%`;
  return (
    <>
      <NavItem
        to={{ screen: 'phone', phoneId }}
        active={route.screen === 'review' && route.scope.phoneId === phoneId}
        icon={phone.kind === 'folder' ? Folder : Smartphone}
        label={phone.name}
        detail={doing ?? phoneStateText(phone)}
      >
        {run?.state === 'running' ? (
          <Spinner />
        ) : (
          phone.state !== 'unplugged' && (
            <span className="lamp" data-tone={phone.state === 'ready' ? 'good' : 'warning'} />
          )
        )}
      </NavItem>
      {unfolded && <AlbumItems phone={phone} />}
    </>
  );
}

/** The folders with a link of their own, and the largest that other links cover. The phone's screen has all. */
function AlbumItems({ phone }: { phone: PhoneView }): ReactNode {
  const phoneId = phone.id;
  const enabled = phone.state === 'ready' && phone.albums.some(({ subfolders }) => subfolders);
  const largest = useAnswer('albums.list', { phoneId, offset: 0, limit: MOST_ALBUMS }, { enabled }).data;
  const covered = largest?.items.filter(({ link }) => link) ?? [];
  const own = phone.albums.filter(({ path }) => path !== EVERYTHING);
  const labels = distinctNames([...own, ...covered].map(({ path }) => path));
  if (labels.has('.')) labels.set('.', phone.name);
  for (const { path, label } of covered) labels.set(path, label);
  return [...labels.keys()]
    .sort((a, b) => Number(a.startsWith('/')) - Number(b.startsWith('/')) || (a < b ? -1 : 1))
    .map((path) => {
      const label = labels.get(path) ?? path;
      return (
        <NavItem
          key={path}
          nested
          to={{ screen: 'album', phoneId, album: path }}
          icon={Images}
          label={nameOf(label)}
          detail={label.slice(0, Math.max(0, label.lastIndexOf('/')))}
        />
      );
    });
}
