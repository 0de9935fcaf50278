import './phone.css';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { LinkOptions, PhoneView } from '../../shared/ipc/phones.ts';
import { defaultLink, type Mode } from '../../shared/phone.ts';
import { Button } from '../components/button.tsx';
import { Checkbox, Select } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { useSettings } from '../lib/settings.ts';
import { keepDaysOptions } from '../settings/options.ts';
import { albumName, MODES } from './words.ts';

const OFFLOADS = [
  { value: 'all', label: 'Photos and videos' },
  { value: 'photos', label: 'Photos only' },
  { value: 'videos', label: 'Videos only' },
] as const;

interface LinkDialogProps {
  phone: PhoneView;
  album: string;
  onClose(): void;
}

/** Links an album, or changes or ends its link. */
export function LinkDialog({ phone, album, onClose }: LinkDialogProps): ReactNode {
  const place = { phoneId: phone.id, album };
  const name = albumName(phone, album);
  const id = useId();
  const settings = useSettings();
  const libraryAlbums = useAnswer('albums.inLibrary', undefined).data;
  const [linked] = useState(phone.albums.find(({ path }) => path === album));
  const [options, setOptions] = useState<LinkOptions>(linked ?? defaultLink(settings));
  const change = (patch: Partial<LinkOptions>): void => setOptions({ ...options, ...patch });
  const link = useCommand('albums.link', onClose);
  const unlink = useCommand('albums.unlink', onClose);

  function submit(event: FormEvent): void {
    event.preventDefault();
    link.mutate({
      ...place,
      options: { ...options, libraryAlbum: options.libraryAlbum?.trim() || undefined },
    });
  }

  const actions = (
    <>
      {linked && (
        <Button
          variant="quiet"
          title="Stop syncing this album. No file is changed."
          onClick={() => unlink.mutate(place)}
        >
          Unlink album
        </Button>
      )}
      <span className="grow" />
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={link.isPending}>
        {linked ? 'Save' : 'Link album'}
      </Button>
    </>
  );
  return (
    <Dialog title={linked ? `${name} settings` : `Link ${name}`} actions={actions} onClose={onClose}>
      <form id={id} className="stack" onSubmit={submit}>
        <Modes mode={options.mode} onChange={(mode) => change({ mode })} />
        <label className="form-row">
          Album in the library
          <input
            className="field"
            list={`${id}-albums`}
            placeholder={name}
            value={options.libraryAlbum ?? ''}
            onChange={({ target }) => change({ libraryAlbum: target.value })}
          />
        </label>
        <datalist id={`${id}-albums`}>
          {libraryAlbums?.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        {(linked || options.mode === 'move') && <KeepRulesFields rules={options} onChange={change} />}
      </form>
    </Dialog>
  );
}

function Modes({ mode, onChange }: { mode: Mode; onChange(mode: Mode): void }): ReactNode {
  return (
    <div className="modes" role="radiogroup" aria-label="What to do with this album">
      {Object.entries(MODES).map(([value, { label, text }]) => (
        <label key={value}>
          <input
            type="radio"
            name="mode"
            className="checkbox"
            aria-label={label}
            aria-description={text}
            data-autofocus={value === mode || undefined}
            checked={value === mode}
            onChange={() => onChange(value as Mode)}
          />
          <span>
            <strong>{label}</strong>
            <span className="soft small">{text}</span>
          </span>
        </label>
      ))}
    </div>
  );
}

function KeepRulesFields(props: {
  rules: LinkOptions;
  onChange(patch: Partial<LinkOptions>): void;
}): ReactNode {
  const { rules, onChange } = props;
  return (
    <fieldset className="keep-rules">
      <legend className="soft small">When freeing space</legend>
      <div className="form-row">
        Keep recent originals
        <Select
          label="Keep recent originals"
          value={rules.keepDays}
          options={keepDaysOptions(rules.keepDays)}
          onChange={(keepDays) => onChange({ keepDays })}
        />
      </div>
      <div className="form-row">
        Swap for previews
        <Select
          label="Swap for previews"
          value={rules.offloads}
          options={OFFLOADS}
          onChange={(offloads) => onChange({ offloads })}
        />
      </div>
      <Checkbox checked={rules.keepFavourites} onChange={(keepFavourites) => onChange({ keepFavourites })}>
        Keep favourites, where the phone’s gallery shares them
      </Checkbox>
    </fieldset>
  );
}
