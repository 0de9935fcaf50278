import type { MetadataTags } from 'mediabunny';
import type { CaptureTime } from '../../shared/photo.ts';
import { captureTimeAt, parseCaptureTime, parseOffset } from '../capture-time.ts';
import type { MediaFile } from './media-file.ts';
import type { Size } from './still.ts';

export interface Place {
  latitude: number;
  longitude: number;
}

export interface VideoFacts {
  captured: CaptureTime | null;
  /** Upright. */
  size: Size | null;
  place: Place | null;
  seconds: number | null;
  hdr: boolean;
}

/** Reads the container's index alone, however long the video. */
export async function readVideo(file: MediaFile): Promise<VideoFacts> {
  // Loaded late, since it takes longer than reading a hundred photos.
  const { ALL_FORMATS, Input, StreamSource } = await import('mediabunny');
  const source = new StreamSource({
    getSize: () => file.size,
    read: (start, end) => file.read(start, end - start),
  });
  const input = new Input({ source, formats: ALL_FORMATS });
  try {
    const tags = await input.getMetadataTags();
    const track = await input.getPrimaryVideoTrack();
    const transfer: string | null | undefined = (await track?.getColorSpace())?.transfer;
    return {
      captured: timeOf(tags),
      size: track && { width: await track.getDisplayWidth(), height: await track.getDisplayHeight() },
      place: placeOf(tags),
      seconds: await input.getDurationFromMetadata(),
      hdr: transfer === 'hlg' || transfer === 'pq',
    };
  } catch {
    return { captured: null, size: null, place: null, seconds: null, hdr: false };
  } finally {
    input.dispose();
  }
}

function textOf({ raw }: MetadataTags, key: string): string {
  const value = raw?.[key];
  return typeof value === 'string' ? value : '';
}

function timeOf(tags: MetadataTags): CaptureTime | null {
  const local = parseCaptureTime(textOf(tags, 'com.apple.quicktime.creationdate'));
  const offset = parseOffset(textOf(tags, 'com.samsung.android.utc_offset'));
  return local ?? captureTimeAt(tags.creationTime?.getTime() ?? Number.NaN, offset);
}

function placeOf(tags: MetadataTags): Place | null {
  const text = ['com.apple.quicktime.location.ISO6709', '©xyz', 'location', 'LOCATION'].map((key) =>
    textOf(tags, key),
  );
  const iso6709 = /^([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)/.exec(text.find(Boolean) ?? '');
  if (iso6709) return { latitude: Number(iso6709[1]), longitude: Number(iso6709[2]) };

  // 3GPP's box: six bytes, a name ending in zero, a role, then two 16.16 fixed-point numbers.
  if (!(tags.raw?.loci instanceof Uint8Array)) return null;
  const loci = Buffer.from(tags.raw.loci);
  const at = loci.indexOf(0, 6) + 2;
  if (at < 8 || at + 8 > loci.length) return null;
  return { longitude: loci.readInt32BE(at) / 65_536, latitude: loci.readInt32BE(at + 4) / 65_536 };
}
