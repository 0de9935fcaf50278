import type { FormerPlace } from '../../../shared/decisions.ts';
import { misuse } from '../../../shared/errors.ts';
import type { PlanRequest } from '../../../shared/plan.ts';
import { folderOf, nameOf } from '../../sync/paths.ts';
import type { Service } from '../service.ts';

/** The phones that some of these photos have left. */
export async function formerPlaces({ session }: Service, photoIds: string[]): Promise<FormerPlace[]> {
  const { trash, phones } = await session.engine();
  const places: FormerPlace[] = [];
  for (const phone of await phones.known()) {
    const paths = Object.values(await trash.formerPaths(phone, photoIds));
    const [first] = paths;
    if (first === undefined) continue;
    const folders = [...new Set(paths.map(folderOf))];
    places.push({
      phoneId: phone.id,
      phoneName: phone.name,
      count: paths.length,
      name: nameOf(first),
      folders,
    });
  }
  return places;
}

/** The request that sends those of these photos that have left the phone back to where they were. */
export async function puttingBack(
  { session }: Service,
  phoneId: string,
  photoIds: string[],
): Promise<PlanRequest> {
  const { trash, phones } = await session.engine();
  const phone = await phones.record(phoneId);
  const formerPaths = await trash.formerPaths(phone, photoIds);
  if (Object.keys(formerPaths).length > 0) return { goal: 'send', formerPaths };
  throw misuse(
    `There is nothing to put back on ${phone.name}: it still has that, or never had it, or it is in the trash.`,
    'Restore it from the trash first, or send it to a folder of your choice.',
  );
}
