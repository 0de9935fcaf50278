import { tolerating } from '../../../shared/errors.ts';
import { isMtp } from '../../../shared/mtp.ts';
import type { Place } from '../../../shared/status.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Asset } from '../../db/schema.ts';
import { contentOf } from '../asset.ts';
import type { Context } from '../context.ts';
import { folderOf } from '../paths.ts';
import type { Phone } from '../phone.ts';
import { isSame } from '../scan/same-file.ts';
import { filesOf, freedOn } from './look.ts';
import type { KnownPhone } from './surroundings.ts';

/** Hashing this much is quicker than listing a large album. */
const HASHED_OUTRIGHT = 64 * 1024 * 1024;

/** A file where the index has one of the identities asked about. */
export interface PhonePlace extends Place {
  identity: string;
}

type Seen = Pick<Place, 'hashedAt'> & { intact: boolean; overMtp: boolean };

/** The phone's files for these identities: as they are now if it is connected, and otherwise as last seen. */
export async function placesOnPhone(
  context: Context,
  known: KnownPhone,
  identities: ReadonlySet<string>,
): Promise<PhonePlace[]> {
  const { id, name } = known.info;
  const assets = context.index.assets.withIdentities(id, [...identities]);
  if (assets.length === 0) return [];
  const fresh = await known.use?.((phone) => seeNow(context, phone, assets)).catch(tolerating());
  const seen = fresh ?? lastSeen(context, known, assets);
  return assets.flatMap((asset): PhonePlace[] => {
    const { intact, hashedAt, overMtp } = seen.get(asset.path) ?? {};
    if (hashedAt === undefined) return [];
    // Other bytes over MTP may be a conversion of the same file.
    const state = !intact ? (overMtp ? 'away' : 'changed') : asset.previewSha256 ? 'preview' : 'original';
    const place = { id, name, location: asset.path, device: id, current: fresh !== undefined, hashedAt };
    return [
      {
        kind: 'phone',
        ...place,
        ...(overMtp && { overMtp }),
        state,
        counts: false,
        identity: asset.identity,
      },
    ];
  });
}

/** By path, leaving out files that are gone or cannot be read. */
async function seeNow(
  { index, sources }: Context,
  phone: Phone,
  assets: Asset[],
): Promise<Map<string, Seen>> {
  const seen = new Map<string, Seen>();
  const overMtp = isMtp(phone.info);
  const byPath = new Map(assets.map((asset) => [asset.path, asset]));
  if (assets.reduce((sum, { size }) => sum + size, 0) > HASHED_OUTRIGHT) {
    const cached = index.hashes.among(hashKeyOf(phone.info), [...byPath.keys()]);
    for (const folder of new Set(assets.map(({ path }) => folderOf(path)))) {
      const listing = await phone.list(folder);
      for (const file of listing.complete ? listing.files : []) {
        const [asset, hash] = [byPath.get(file.path), cached.get(file.path)];
        if (asset && hash?.trusted && isSame(hash, file))
          seen.set(file.path, { intact: hash.sha256 === contentOf(asset), hashedAt: hash.hashedAt, overMtp });
      }
    }
  }
  const rest = [...byPath.keys()].filter((path) => !seen.has(path));
  for (const [path, sha256] of rest.length > 0 ? await phone.hash(rest) : []) {
    const asset = byPath.get(path);
    if (asset) seen.set(path, { intact: sha256 === contentOf(asset), hashedAt: sources.now(), overMtp });
  }
  return seen;
}

function lastSeen(
  { index, follower }: Context,
  { info, earlier }: KnownPhone,
  assets: Asset[],
): Map<string, Seen> {
  const files = new Map(
    filesOf(assets, earlier, freedOn(follower.catalogue, info.id)).map((file) => [file.path, file]),
  );
  const overMtp = earlier?.overMtp === true;
  const cached = index.hashes.among(overMtp ? hashKeyOf({ ...info, kind: 'mtp' }) : info.id, [
    ...new Set(assets.map(({ path }) => path)),
  ]);
  const seen = new Map<string, Seen>();
  for (const asset of assets) {
    const [file, hash] = [files.get(asset.path), cached.get(asset.path)];
    if (!file) continue;
    const asLooked = file.identity === asset.identity && file.preview === (asset.previewSha256 !== null);
    const asHashed = !hash || hash.sha256 === contentOf(asset);
    seen.set(asset.path, { intact: asLooked && asHashed, hashedAt: hash?.hashedAt ?? null, overMtp });
  }
  return seen;
}
