import { captureTimeAt, localTimeOf, offsetBetween } from '../../../media/capture-time.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { phoneNameOf } from '../../../shared/mtp.ts';
import { albumsOf, type CaptureTime, headOf, type Photo } from '../../../shared/photo.ts';

const DAY = 86_400_000;

interface Sighting {
  photo: Photo;
  instant: number;
  offset: string;
}

/** The zones in which photos were taken, for the videos beside them that have only a time in UTC. */
export class Zones {
  readonly #byDay: Map<number, Sighting[]>;

  constructor(photos: Iterable<Photo>) {
    const sightings = [...photos].flatMap((photo) => sightingOf(photo) ?? []);
    this.#byDay = Map.groupBy(sightings, ({ instant }) => Math.floor(instant / DAY));
  }

  /** In the zone of the nearest photo within a day, from the same phone or in the same album. */
  timeAt(instant: number, source: string, album: string): CaptureTime | null {
    const gap = (sighting: Sighting): number => Math.abs(sighting.instant - instant);
    const [nearest] = [-1, 0, 1]
      .flatMap((step) => this.#byDay.get(Math.floor(instant / DAY) + step) ?? [])
      .filter((sighting) => gap(sighting) <= DAY)
      .filter(({ photo }) => phoneNameOf(headOf(photo)) === source || albumsOf(photo).includes(album))
      .sort((a, b) => gap(a) - gap(b));
    return nearest ? captureTimeAt(instant, nearest.offset) : null;
  }
}

/** Videos are left out, so that one guess never leads to the next. */
function sightingOf(photo: Photo): Sighting | undefined {
  if (mediaKindOf(photo.name) === 'video') return undefined;
  const { takenAt, takenOffset } = photo;
  if (takenOffset) return { photo, instant: Date.parse(takenAt + takenOffset), offset: takenOffset };
  // Older phones write no offset, but a photo's mtime is its time in UTC, unless it was dated by that very mtime.
  const instant = headOf(photo).mtime * 1000;
  const offset = takenAt !== localTimeOf(instant).takenAt && offsetBetween(photo, instant);
  return offset ? { photo, instant, offset } : undefined;
}
