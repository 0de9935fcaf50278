// A preview that has lost its stamp and left its path looks like any new photo, until its picture is looked at.

import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { Copy } from '../../../shared/photo.ts';
import { hold } from '../actions/quarantine.ts';
import { isReadable } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { endsRun } from '../failures.ts';
import { retaggedKey } from '../marking.ts';
import { isJpeg, previewNameOf } from '../names.ts';
import { once } from '../once.ts';
import { nameOf } from '../paths.ts';
import type { Done, NewFile } from './job.ts';

/** The largest preview size that the window offers. A camera's photo has more pixels, and so costs nothing here. */
const LARGEST_EDGE = 3200;
/** For each sign. Each takes a read of an original, and a whole album can share one mtime. */
const MOST_COMPARED = 8;

interface Freed {
  copy: Copy;
  previewSize: number;
  /** Its preview has left this phone, or its path there. */
  vanished: boolean;
}

/** For one run: gives a function that holds a new file if it is a lesser copy of a freed photo. */
export function strayPreviewGuard(context: PhoneContext): (pulled: NewFile) => Promise<Done | undefined> {
  const bySign = once(() =>
    Map.groupBy(
      freedPhotos(context).flatMap((freed) => signsOf(context, freed).map((sign) => ({ sign, ...freed }))),
      ({ sign }) => sign,
    ),
  );
  return async (pulled) => {
    const { file, sha256, facts } = pulled;
    const [width, height] = [facts.width ?? 0, facts.height ?? 0];
    const edge = Math.max(LARGEST_EDGE, context.settings().previewEdge);
    if (!isJpeg(file.path) || width === 0 || width * height > edge ** 2) return undefined;
    const signs = [
      `name ${nameOf(file.path)}`,
      `taken ${facts.captured?.takenAt}`,
      `mtime ${file.mtime}`,
      shapeSign(width, height, Math.max(width, height)),
    ];
    const distance = ({ previewSize }: Freed): number => Math.abs(previewSize - file.size);
    const suspects = signs.flatMap((sign) =>
      (bySign().get(sign) ?? [])
        .filter(({ copy }) => copy.version.size > file.size)
        .sort((a, b) => distance(a) - distance(b))
        .slice(0, MOST_COMPARED),
    );
    for (const copy of new Set(suspects.map(({ copy }) => copy))) {
      // An original that cannot be read must not keep a new file from being stored.
      const matches = await isPreviewOf(context, pulled, copy).catch((error: unknown) => {
        if (endsRun(error)) throw error;
      });
      if (!matches) continue;
      const pin = { phoneId: context.phone.info.id, path: file.path, previewSize: file.size };
      // The preview's own pin has ended, or soon will.
      await context.library.pin(
        copy.version.id,
        { ...pin, previewSha256: retaggedKey(sha256) },
        { live: false },
      );
      const { album, name } = copy.photo;
      const evidence = { code: 'stray-preview', album, name } as const;
      return hold(
        context,
        file,
        sha256,
        { kind: 'altered-preview', evidence, versionId: copy.version.id },
        'skipped',
      );
    }
    return undefined;
  };
}

/** What any phone has only a preview of, and what this one had. */
function freedPhotos({ index, follower: { catalogue }, phone }: PhoneContext): Freed[] {
  const pinned = catalogue.pins()[Symbol.iterator]().next().done
    ? []
    : catalogue
        .copies()
        .flatMap((copy) =>
          copy.version.pins.map(({ previewSize }) => ({ copy, previewSize, vanished: false })),
        );
  const vanished = index.assets.formerFiles(phone.info.id).flatMap(({ identity, previewSize }) => {
    const copy = previewSize && catalogue.best(identity);
    return copy ? { copy, previewSize, vanished: true } : [];
  });
  return [...pinned, ...vanished].filter(({ copy }) => isReadable(copy));
}

/** A preview that has lost its name, its date and its mtime still has its pixels. Too many share those to try any but the vanished. */
function signsOf({ settings }: PhoneContext, { copy: { photo, version }, vanished }: Freed): string[] {
  const { width, height, mtime } = version;
  const signs = [`name ${previewNameOf(photo.name)}`, `taken ${photo.takenAt}`, `mtime ${mtime}`];
  if (!vanished || !width || !height) return signs;
  return [...signs, shapeSign(width, height, Math.min(settings().previewEdge, Math.max(width, height)))];
}

/** The same either way up, since the orientation may have gone with the stamp. */
function shapeSign(width: number, height: number, longSide: number): string {
  return `shape ${longSide} ${(Math.max(width, height) / Math.min(width, height)).toFixed(1)}`;
}

function isPreviewOf(
  { library, media }: PhoneContext,
  { file, content }: NewFile,
  { photo, version }: Copy,
): Promise<boolean> {
  const name = nameOf(file.path);
  return library.borrow(version.id, async (bytes) => {
    const original = { content: bytes, name: photo.name };
    // Any still looks degraded beside a video.
    if (mediaKindOf(photo.name) === 'video')
      return name === previewNameOf(photo.name) || (await media.keepsPicture(content, original)) === true;
    const { relation, degraded } = await media.compare({ content, name }, original);
    return relation === 'same' && degraded;
  });
}
