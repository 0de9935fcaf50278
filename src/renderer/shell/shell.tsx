import './shell.css';
import { type ReactNode, useEffect, useRef } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import type { Status } from '../../shared/ipc/app.ts';
import { AlbumScreen } from '../album/album-screen.tsx';
import { Loading } from '../components/states.tsx';
import { Toasts } from '../components/toasts.tsx';
import { DecisionScreen, LastCopyBanner } from '../decisions/index.tsx';
import { ConnectScreen } from '../guide/connect-screen.tsx';
import { DebuggingScreen } from '../guide/debugging-screen.tsx';
import { Guide } from '../guide/guide.tsx';
import { HomeScreen } from '../home/home-screen.tsx';
import { answers, useAnswer } from '../lib/calls.ts';
import { type Route, useRoute } from '../lib/route.ts';
import { SettingsContext } from '../lib/settings.ts';
import { dismissFailures } from '../lib/toasts.ts';
import { PhoneScreen } from '../phone/phone-screen.tsx';
import { AlbumsScreen } from '../photos/albums-screen.tsx';
import { PhotosScreen } from '../photos/photos-screen.tsx';
import { ReviewScreen } from '../review/review-screen.tsx';
import { ActivityScreen } from '../run/activity-screen.tsx';
import { RunScreen } from '../run/run-screen.tsx';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import { CrashedScreen } from './crashed-screen.tsx';
import { useFirstPaint } from './first-paint.ts';
import { HomeProblem, LibraryProblem } from './problem.tsx';
import { Sidebar } from './sidebar.tsx';
import { StartScreen } from './start-screen.tsx';

export function Shell(): ReactNode {
  const { data: status, error } = useAnswer('app.status', undefined);
  const route = useRoute();
  useFirstPaint();
  useEndOfPhoneFailures();
  const alone = (content: ReactNode): ReactNode => (
    <div className="shell">
      <main className="alone">
        {!status?.guide && <h1 className="spoken">Albumen</h1>}
        {content}
      </main>
      <Toasts />
    </div>
  );

  if (error) return alone(<HomeProblem failure={error} onRetry={() => answers.invalidateQueries()} />);
  if (!status) return alone(<Loading label="Opening your library…" />);
  if (status.guide) return alone(<Guide status={status} />);
  if (status.problem) return alone(<LibraryProblem failure={status.problem} status={status} />);
  return (
    <div className="shell">
      <Sidebar />
      <main>
        <div className="banner-slot">
          <LastCopyBanner />
        </div>
        <SettingsContext value={status.settings}>
          <ErrorBoundary key={JSON.stringify(route)} FallbackComponent={CrashedScreen}>
            <Screen route={route} status={status} />
          </ErrorBoundary>
        </SettingsContext>
      </main>
      <Toasts />
    </div>
  );
}

/** A complaint that a phone cannot be reached goes when one becomes ready. */
function useEndOfPhoneFailures(): void {
  const phones = useAnswer('phones.list', undefined).data?.phones ?? [];
  const ready = phones.filter(({ state }) => state === 'ready').length;
  const before = useRef(ready);
  useEffect(() => {
    if (ready > before.current) dismissFailures('phone-unavailable');
    before.current = ready;
  }, [ready]);
}

function Screen({ route, status }: { route: Route; status: Status }): ReactNode {
  switch (route.screen) {
    case 'start':
      return <StartScreen />;
    case 'home':
      return <HomeScreen place={status.library} />;
    case 'photos':
      return <PhotosScreen album={route.album} startWith={route.kind} />;
    case 'albums':
      return <AlbumsScreen album={route.album} />;
    case 'connect':
      return <ConnectScreen />;
    case 'debugging':
      return <DebuggingScreen />;
    case 'phone':
      return <PhoneScreen phoneId={route.phoneId} />;
    case 'album':
      return <AlbumScreen phoneId={route.phoneId} album={route.album} />;
    case 'review':
      return <ReviewScreen scope={route.scope} />;
    case 'run':
      return <RunScreen runId={route.runId} />;
    case 'activity':
      return <ActivityScreen />;
    case 'settings':
      return <SettingsScreen status={status} />;
    case 'decisions':
      return <DecisionScreen route={route} />;
  }
}
