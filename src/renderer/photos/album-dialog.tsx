import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { MAX_ALBUM_LENGTH } from '../../shared/album-path.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Failed, Notice } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { useAnswer } from '../lib/calls.ts';

const SUGGESTIONS = 50;

interface AlbumDialogProps {
  title: string;
  /** The button's label. */
  action: string;
  initial?: string;
  /** Offers the albums that there are. */
  suggests?: boolean;
  /** What to say, and the button's label, when the path is that of another album. */
  ifTaken?: { notice: string; action: string };
  onSubmit(album: string, isTaken: boolean): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

/** Asks for an album's path. A refusal is shown in the dialog, so that what was typed can be corrected. */
export function AlbumDialog(props: AlbumDialogProps): ReactNode {
  const { title, action, initial = '', suggests, ifTaken, onSubmit, onClose, children } = props;
  const listId = useId();
  const [typed, setTyped] = useState(initial);
  const album = typed.trim();
  const albums = useAnswer('photos.albumPaths', undefined).data ?? [];
  const submit = useMutation({
    mutationFn: (isTaken: boolean) => onSubmit(album, isTaken),
    onSuccess: onClose,
  });
  const taken = album !== initial && albums.includes(album) && !submit.isPending ? ifTaken : undefined;

  const suggestions = albums.filter((path) => path.toLowerCase().includes(album.toLowerCase()));
  return (
    <FormDialog
      title={title}
      action={taken?.action ?? action}
      busy={submit.isPending}
      disabled={album === '' || album === initial}
      onConfirm={() => submit.mutate(taken !== undefined)}
      onClose={onClose}
    >
      <TextField
        label="Album"
        hint="A slash puts it inside another album, as in 2024/Trip."
        data-autofocus
        value={typed}
        maxLength={MAX_ALBUM_LENGTH}
        list={suggests ? listId : undefined}
        onChange={(value) => {
          setTyped(value);
          if (submit.isError) submit.reset();
        }}
      />
      <datalist id={listId}>
        {suggestions.slice(0, SUGGESTIONS).map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
      {children}
      {taken && <Notice tone="warning">{taken.notice}</Notice>}
      <Failed failure={submit.error} />
    </FormDialog>
  );
}
