import './settings.css';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { LibraryFacts, Status } from '../../shared/ipc/app.ts';
import { Button } from '../components/button.tsx';
import { Segmented, Select } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { Page } from '../components/page.tsx';
import { Badge, Loaded } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { ChooseLibrary } from './choose-library.tsx';
import { ChoreSetting } from './chores.tsx';
import { keepDaysOptions, previewEdgeOptions, retentionOptions } from './options.ts';
import { Setting, SettingGroup } from './setting.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function SettingsScreen({ status }: { status: Status }): ReactNode {
  const facts = useAnswer('library.facts', undefined);
  const save = useCommand('app.save');
  const { keepDays, previewEdge, theme } = status.settings;
  const content = (library: LibraryFacts): ReactNode => (
    <>
      <SettingGroup title="Library">
        <LibraryFolder {...status.library} {...library} />
        <ChoreSetting kind="verify" />
        <ChoreSetting kind="export" />
        <Retention days={library.retention} />
      </SettingGroup>
      <SettingGroup title="Freeing space">
        <Setting
          label="Preview size"
          text="The longer side of new previews. Larger is sharper, and frees less."
        >
          <Select
            label="Preview size"
            value={previewEdge}
            options={previewEdgeOptions(previewEdge)}
            onChange={(value) => save.mutate({ previewEdge: value })}
          />
        </Setting>
        <Setting label="Keep recent originals" text="What newly linked albums start with.">
          <Select
            label="Keep recent originals"
            value={keepDays}
            options={keepDaysOptions(keepDays)}
            onChange={(value) => save.mutate({ keepDays: value })}
          />
        </Setting>
        <Videos makesPosters={library.makesPosters} />
      </SettingGroup>
      <SettingGroup title="Appearance">
        <Setting label="Theme">
          <Segmented
            label="Theme"
            value={theme}
            options={THEMES}
            onChange={(value) => save.mutate({ theme: value })}
          />
        </Setting>
      </SettingGroup>
    </>
  );
  return (
    <Page narrow title="Settings">
      <Loaded answer={facts}>{content}</Loaded>
    </Page>
  );
}

function LibraryFolder({
  location,
  fromEnvironment,
  count,
  size,
}: Status['library'] & LibraryFacts): ReactNode {
  const show = useCommand('library.show');
  const text = (
    <>
      <p>{location}</p>
      {formatCount(count, 'item')} · {formatSize(size)}
      {fromEnvironment && ' · set by ALBUMEN_LIBRARY'}
    </>
  );
  return (
    <Setting label="Folder" text={text}>
      <Button onClick={() => show.mutate(undefined)}>Show in folder</Button>
      {!fromEnvironment && <ChooseLibrary label="Change…" />}
    </Setting>
  );
}

/** A limit can purge what is in the trash already, so it is confirmed first. */
function Retention({ days }: { days: number | null }): ReactNode {
  const [asked, setAsked] = useState<number | null>(null);
  const retain = useCommand('library.retain', () => setAsked(null));
  return (
    <Setting
      label="Keep things in the trash"
      text="An original whose phone has only a preview is never removed."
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

function Videos({ makesPosters }: { makesPosters: boolean }): ReactNode {
  const text = makesPosters
    ? 'A video can be swapped for a still picture, made with ffmpeg.'
    : 'Videos are backed up, but stay on the phone. To free their space too, install the free program ffmpeg (ffmpeg.org) and restart Albumen.';
  return (
    <Setting label="Videos" text={text}>
      {makesPosters ? (
        <Badge tone="good" icon={Check}>
          ffmpeg found
        </Badge>
      ) : (
        <Badge tone="warning">ffmpeg not found</Badge>
      )}
    </Setting>
  );
}
