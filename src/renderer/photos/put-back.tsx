import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { about } from '../../shared/about.ts';
import type { FormerPlace } from '../../shared/decisions.ts';
import type { ChosenPhotos } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatNames } from '../lib/format.ts';
import { usePhone } from '../lib/phones.ts';
import { go } from '../lib/route.ts';

/** For each phone that some of these photos have left: an offer to put them back where they were. */
export function PutBack({ photos }: { photos: ChosenPhotos }): ReactNode {
  const places = useAnswer('trash.formerPlaces', photos).data ?? [];
  return places.map((place) => <Offer key={place.phoneId} photos={photos} place={place} />);
}

function Offer({ photos, place }: { photos: ChosenPhotos; place: FormerPlace }): ReactNode {
  const { phoneId, phoneName, count, name, folders } = place;
  const away = usePhone(phoneId)?.state !== 'ready';
  const named = folders.filter((folder) => folder !== '.');
  const button = (
    <Button
      icon={Smartphone}
      disabled={away}
      onClick={() => go({ screen: 'review', scope: { goal: 'send', phoneId, send: { photos } } })}
    >
      {about(phoneId, 'Put back on the phone')}
    </Button>
  );
  return (
    <Notice actions={button}>
      {count === 1 ? name : formatCount(count, 'item')} used to be on {phoneName}
      {named.length > 0 && `, in ${formatNames(named.slice(0, 3), named.length)}`}.
      {away && ' Connect it first.'}
    </Notice>
  );
}
