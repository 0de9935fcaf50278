import './settings.css';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import { CommandButton } from '../components/command-button.tsx';
import { Checkbox, Segmented } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { Badge } from '../components/states.tsx';
import { InstallCommand } from '../guide/install-command.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { toast } from '../lib/toasts.ts';
import { LibrarySettings } from './library-settings.tsx';
import { keepDaysOptions, previewEdgeOptions, RAW_OPTIONS, SCREENSHOT_OPTIONS } from './options.ts';
import { SelectSetting, Setting, SettingGroup } from './setting.tsx';
import { StartAtLogin } from './start-at-login.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

const SWITCHES = [
  {
    key: 'backUpOnConnect',
    label: 'Back up when a phone is connected',
    text: 'Copies new photos and videos from its linked albums. Anything else waits for your review.',
  },
  {
    key: 'keepRunning',
    label: 'Keep running when the window is closed',
    text: 'Albumen stays in the tray, ready for a phone.',
  },
  { key: 'notifications', label: 'Notify me', text: 'When a sync ends, or something needs your review.' },
] as const;

export function SettingsScreen({ status }: { status: Status }): ReactNode {
  const save = useCommand('app.save');
  const { keepDays, previewEdge, freeScreenshots, freeRaws, theme } = status.settings;
  return (
    <Page narrow title="Settings">
      <LibrarySettings status={status} />
      <SettingGroup title="Plug in and go">
        {SWITCHES.map(({ key, label, text }) => (
          <Setting key={key} label={label} text={text}>
            <Checkbox
              label={label}
              checked={status.settings[key]}
              pending={save.isPending}
              onChange={(on) => save.mutate({ [key]: on })}
            />
          </Setting>
        ))}
        <StartAtLogin />
      </SettingGroup>
      <SettingGroup title="Freeing space">
        <SelectSetting
          label="Preview size"
          text="The longer side of new previews. Larger is sharper, and frees less."
          value={previewEdge}
          options={previewEdgeOptions(previewEdge)}
          onChange={(value) => save.mutate({ previewEdge: value })}
        />
        <SelectSetting
          label="Keep recent originals"
          text="What newly linked albums start with."
          value={keepDays}
          options={keepDaysOptions(keepDays)}
          onChange={(value) => save.mutate({ keepDays: value })}
        />
        <Videos />
        <SelectSetting
          label="Screenshots"
          text="PNG and WebP files. Their previews are not scaled down, so text stays sharp."
          value={freeScreenshots}
          options={SCREENSHOT_OPTIONS}
          onChange={(value) => save.mutate({ freeScreenshots: value })}
        />
        <SelectSetting
          label="Raw files"
          text={
            freeRaws === 'twin'
              ? 'One with a JPEG beside it leaves nothing more. Others leave a preview.'
              : 'A preview is made from the JPEG that the camera put inside.'
          }
          value={freeRaws}
          options={RAW_OPTIONS}
          onChange={(value) => save.mutate({ freeRaws: value })}
        />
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
      <SettingGroup title="Help">
        <Diagnostics />
      </SettingGroup>
    </Page>
  );
}

function Diagnostics(): ReactNode {
  return (
    <Setting label="Diagnostics" text="For a bug report. They can name albums and files, but hold no token.">
      <CommandButton command="app.showLog">Show the log</CommandButton>
      <CommandButton command="app.copyDiagnostics" onDone={() => toast('Diagnostics copied')}>
        Copy diagnostics
      </CommandButton>
    </Setting>
  );
}

function Videos(): ReactNode {
  const makesPosters = useAnswer('library.facts', undefined).data?.makesPosters;
  if (makesPosters === undefined) return null;
  const text = makesPosters
    ? 'A video can be swapped for a still picture, made with ffmpeg.'
    : 'Videos are backed up, but stay on their phone or in their folder. To free their space too, install the free program ffmpeg.';
  return (
    <Setting
      label="Videos"
      text={
        <>
          {text}
          <InstallCommand program="ffmpeg" />
        </>
      }
    >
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
