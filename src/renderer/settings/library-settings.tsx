import { type ReactNode, useState } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { LibraryFacts } from '../../shared/ipc/library.ts';
import { CommandButton } from '../components/command-button.tsx';
import { Select } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { ErrorState, Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatRelative, formatTally } from '../lib/format.ts';
import { AlbumsFolder } from './albums-folder.tsx';
import { Archives } from './archives.tsx';
import { ChooseLibrary } from './choose-library.tsx';
import { ConnectServer } from './connect-server.tsx';
import { Health } from './health.tsx';
import { retentionOptions, scrubOptions } from './options.ts';
import { SecondCopies } from './second-copies.tsx';
import { SelectSetting, Setting, SettingGroup } from './setting.tsx';
import { TaskSetting } from './tasks.tsx';

const TOKEN_PLACES = {
  keychain: 'Its token is protected by the system’s keychain.',
  file: 'This system has no keychain, so its token is in a file that only you can read.',
};

/** The library can be changed while it is slow to answer, or does not. */
export function LibrarySettings({ status }: { status: Status }): ReactNode {
  const { library, libraryWarning, settings } = status;
  const { data: facts, error, refetch } = useAnswer('library.facts', undefined);
  const save = useCommand('app.save');
  const checked = facts?.verifiedAt ? ` Last checked ${formatRelative(facts.verifiedAt)}.` : '';
  return (
    <>
      {libraryWarning && <Notice tone="warning">{libraryWarning}</Notice>}
      <SettingGroup title="Library">
        <Place library={library} facts={facts} />
        {error && <ErrorState failure={error} onRetry={refetch} />}
        {facts?.albumsMode && <AlbumsFolder mode={facts.albumsMode} />}
        <TaskSetting
          kind="export"
          label="Export everything"
          text="Writes every photo and video to a folder, as plain files by album."
          button="Export…"
        />
        {facts?.purges && <Retention days={facts.retention} />}
      </SettingGroup>
      {library.onServer && <Health />}
      {!error && <Archives />}
      {!error && <SecondCopies />}
      <SettingGroup title="Safety">
        <TaskSetting
          kind="verify"
          label="Check for damage"
          text={`Rereads every original and compares it with its fingerprint.${checked}`}
          button="Verify"
        />
        {!library.onServer && (
          <SelectSetting
            label="Check automatically"
            text="While Albumen is open and no phone is syncing."
            value={settings.scrubDays}
            options={scrubOptions(settings.scrubDays)}
            onChange={(scrubDays) => save.mutate({ scrubDays })}
          />
        )}
      </SettingGroup>
    </>
  );
}

function Place({ library, facts }: { library: Status['library']; facts?: LibraryFacts }): ReactNode {
  const { location, onServer, fromEnvironment } = library;
  const text = (
    <>
      <p>{location}</p>
      {facts ? formatTally(facts) : '\u00a0'}
      {fromEnvironment && ' · set by ALBUMEN_LIBRARY'}
      {facts?.tokenPlace && <p>{TOKEN_PLACES[facts.tokenPlace]}</p>}
    </>
  );
  return (
    <>
      <Setting label={onServer ? 'Server' : 'Folder'} text={text}>
        {!onServer && <CommandButton command="library.show">Show in folder</CommandButton>}
        {!fromEnvironment && <ChooseLibrary label={onServer ? 'Use a folder…' : 'Change…'} />}
      </Setting>
      {!fromEnvironment && (
        <Setting
          label={onServer ? 'Another server or token' : 'Use a server'}
          text="Keep the originals on an Albumen server, or in Immich."
        >
          <ConnectServer label="Connect…" library={library} />
        </Setting>
      )}
    </>
  );
}

/** A limit can purge what is in the trash already, so it is confirmed first. */
function Retention({ days }: { days: number | null }): ReactNode {
  const [asked, setAsked] = useState<number | null>(null);
  const retain = useCommand('library.retain', () => setAsked(null));
  return (
    <Setting
      label="Keep things in the trash"
      text="An original whose phone or folder has only a preview is never removed."
    >
      <Select
        label="Keep things in the trash"
        value={days}
        options={retentionOptions(days)}
        onChange={(value) => (value === null ? retain.mutate(null) : setAsked(value))}
      />
      {asked !== null && (
        <Confirm
          danger
          title={`Empty the trash after ${formatCount(asked, 'day')}?`}
          action="Set the limit"
          onConfirm={() => retain.mutate(asked)}
          onClose={() => setAsked(null)}
        >
          Whatever has been in the trash for longer is deleted for good, including what is there now.
        </Confirm>
      )}
    </Setting>
  );
}
