import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { handoverNotice } from '../../shared/profile-words.ts';
import { Select } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { Loaded } from '../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount } from '../lib/format.ts';

export function ReplaceDialog({ phone, onClose }: { phone: PhoneView; onClose(): void }): ReactNode {
  const phoneId = phone.id;
  const others = useAnswer('phones.others', { phoneId }, ONCE);
  const [chosen, choose] = useState<string>();
  const oldId = chosen ?? (others.data?.length === 1 ? others.data[0]?.id : undefined) ?? '';
  const handover = useAnswer('phones.handover', { phoneId, oldId }, { ...ONCE, enabled: oldId !== '' });
  const replace = useCommand('phones.replace', onClose);
  const key = handover.data?.key;
  const options = (others.data ?? []).map(({ id, name, previews }) => ({
    value: id,
    label: `${name}, with ${formatCount(previews, 'preview')}`,
  }));
  return (
    <Confirm
      title="Which phone does this replace?"
      action="Replace"
      danger={handover.data?.needsConsent}
      disabled={!key}
      busy={replace.isPending}
      onConfirm={() => key && replace.mutate({ phoneId, oldId, key }, { onError: () => handover.refetch() })}
      onClose={onClose}
    >
      <Loaded answer={others}>
        {({ length }) =>
          length === 0 ? (
            <p>Neither this computer nor your library knows another phone.</p>
          ) : (
            <Select
              label="Old phone"
              value={oldId}
              options={oldId ? options : [{ value: '', label: 'Choose a phone' }, ...options]}
              onChange={choose}
            />
          )
        }
      </Loaded>
      {oldId && (
        <Loaded answer={handover} label="Looking for its previews here…">
          {(data) => handoverNotice(data).map((line) => <p key={line}>{line}</p>)}
        </Loaded>
      )}
    </Confirm>
  );
}
