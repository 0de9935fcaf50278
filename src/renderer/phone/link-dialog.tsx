import './phone.css';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { LinkOptions, LinkView, PhoneView } from '../../shared/ipc/phones.ts';
import { MODE_TASKS } from '../../shared/mtp.ts';
import { EVERYTHING, type Mode } from '../../shared/phone.ts';
import { restoredAgain } from '../../shared/plan-words.ts';
import { Button } from '../components/button.tsx';
import { Checkbox, Select } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../lib/calls.ts';
import { reportArranged } from '../photos/arrange-button.tsx';
import { keepDaysOptions } from '../settings/options.ts';
import { NeedsDebugging } from './needs-debugging.tsx';
import { albumName, MODES, wholeOf } from './words.ts';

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

/** Links an album or the whole phone, or changes or ends its link. */
export function LinkDialog(props: LinkDialogProps): ReactNode {
  const view = useAnswer('albums.linkAt', { phoneId: props.phone.id, album: props.album }, ONCE).data;
  return view && <LinkForm {...props} view={view} />;
}

function LinkForm({ phone, album, view, onClose }: LinkDialogProps & { view: LinkView }): ReactNode {
  const place = { phoneId: phone.id, album };
  const name = albumName(phone, album);
  const isWhole = album === EVERYTHING;
  const id = useId();
  const libraryAlbums = useAnswer('albums.inLibrary', undefined).data;
  const { link: before, coveredBy } = view;
  // Only what was changed is sent: choosing a mode again would extend it to newer folders.
  const [changes, setChanges] = useState<Partial<LinkOptions>>({});
  const options = { ...before, ...changes };
  const change = (patch: Partial<LinkOptions>): void => setChanges({ ...changes, ...patch });
  const { subfolders } = options;
  const restored = useAnswer(
    'albums.restored',
    { ...place, subfolders },
    { enabled: changes.mode === 'move' },
  ).data;
  const typed = changes.libraryAlbum?.trim();
  const isRenamed = coveredBy !== null && !!typed && typed !== before.libraryAlbum;
  // Ticked for a new name, and not for one that was once saved without it.
  const [wantsMove, setWantsMove] = useState<boolean>();
  const mayMove = isRenamed || before.formerly !== undefined;
  const moves = mayMove && (wantsMove ?? isRenamed);
  const moveSent = useCommand('arrange.moveSent', (result) => {
    onClose();
    reportArranged(result, 'moved to');
  });
  const link = useCommand('albums.link', () => (moves ? moveSent.mutate(place) : onClose()));
  const unlink = useCommand('albums.unlink', onClose);
  const exclude = useCommand('exclusions.add', onClose);

  function submit(event: FormEvent): void {
    event.preventDefault();
    const libraryAlbum = changes.libraryAlbum?.trim() || undefined;
    const previews = options.mode === 'mirror' ? changes.previews : undefined;
    const globs = changes.exclude?.map((glob) => glob.trim()).filter((glob) => glob !== '');
    link.mutate({ ...place, options: { ...changes, previews, libraryAlbum, exclude: globs } });
  }

  const actions = (
    <>
      {coveredBy === album && (
        <Button
          variant="quiet"
          title="End this link. No file is changed."
          onClick={() => unlink.mutate(place)}
        >
          {isWhole ? 'Unlink' : 'Unlink album'}
        </Button>
      )}
      {coveredBy !== null && coveredBy !== album && (
        <Button
          variant="quiet"
          title="Stop backing up this folder. No file is changed."
          onClick={() => exclude.mutate({ phoneId: phone.id, paths: [album] })}
        >
          Leave out
        </Button>
      )}
      <span className="grow" />
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={link.isPending || moveSent.isPending}>
        {coveredBy !== null ? 'Save' : isWhole ? 'Link' : 'Link album'}
      </Button>
    </>
  );
  const title = coveredBy === null ? `Link ${name}` : `${isWhole ? wholeOf(phone) : name} settings`;
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <form id={id} className="stack" onSubmit={submit}>
        <Modes mode={options.mode} onChange={(mode) => change({ mode })} />
        {options.mode !== 'backup' && <NeedsDebugging phone={phone} task={MODE_TASKS[options.mode]} />}
        {options.mode === 'mirror' && (
          <Checkbox checked={options.previews ?? false} onChange={(previews) => change({ previews })}>
            Send as previews, and keep the originals in the library
          </Checkbox>
        )}
        {changes.mode === 'move' && !!restored && <Notice tone="warning">{restoredAgain(restored)}</Notice>}
        <label className="form-row">
          Album in the library
          <input
            className="field"
            list={`${id}-albums`}
            placeholder={before.libraryAlbum}
            value={changes.libraryAlbum ?? (coveredBy === null ? '' : before.libraryAlbum)}
            onChange={({ target }) => change({ libraryAlbum: target.value })}
          />
        </label>
        <p className="soft small">
          {'A slash nests albums. {folder}, {phone}, {year}, {month} and {day} are filled in.'}
        </p>
        <datalist id={`${id}-albums`}>
          {libraryAlbums?.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        {mayMove && (
          <Checkbox checked={moves} onChange={setWantsMove}>
            Move what it has already sent to this album
          </Checkbox>
        )}
        {!isWhole && (
          <Checkbox checked={subfolders} onChange={(checked) => change({ subfolders: checked })}>
            Include subfolders, now and later
          </Checkbox>
        )}
        {(subfolders || before.exclude.length > 0) && (
          <label className="form-row">
            Leave out names like
            <input
              className="field"
              placeholder="*Stickers; *.gif"
              value={options.exclude.join(';')}
              onChange={({ target }) => change({ exclude: target.value.split(';') })}
            />
          </label>
        )}
        {subfolders && options.mode !== 'backup' && (
          <p className="soft small">A folder made later is only backed up, until you choose more for it.</p>
        )}
        {(coveredBy !== null || options.mode === 'move') && (
          <KeepRulesFields rules={options} onChange={change} />
        )}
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
