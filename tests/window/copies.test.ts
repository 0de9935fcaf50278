import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dispatcherOf } from '../../src/main/ipc/answer.ts';
import { doDueMaintenance } from '../../src/main/service/maintenance/schedule.ts';
import { backUp } from '../../src/store/backup/backup.ts';
import { bucketSites, serverSite } from '../copies/sites.ts';
import { originalsOf } from '../library/disk.ts';
import { add } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { servicesSkipReason } from '../support/server-services.ts';
import { serviceForTest } from './support/service.ts';

const newBucket = bucketSites();
const filesNamed = (home: string, start: string) =>
  readdirSync(home).flatMap((name) => (name.startsWith(start) ? join(home, name) : []));

async function withPhoto(desktop = {}) {
  const world = await serviceForTest(desktop);
  const { library } = await world.service.session.engine();
  await add(library, 'original');
  return { ...world, opened: library };
}

test('the folder that the first release’s setting names is taken up, and never begun afresh', async () => {
  const { service, dir, opened } = await withPhoto();
  const copy = join(dir, 'copy');
  await backUp(opened.storage, copy, { thorough: false });
  renameSync(copy, `${copy}-away`);
  mkdirSync(copy);
  service.session.home.saveSettings({ secondCopy: copy });
  await add(opened, 'later', 'b.jpg');
  await doDueMaintenance(service, Date.now());
  await expect(service.copies.add(copy, { raise: false })).rejects.toThrow(/is missing/);
  expect(readdirSync(copy)).toEqual([]);
  expect(await service.copies.list()).toMatchObject({ asked: 1, copies: [{ location: copy, here: false }] });

  renameSync(`${copy}-away`, copy);
  expect((await service.copies.list()).copies).toMatchObject([{ here: true, lacks: { count: 1 } }]);
  await doDueMaintenance(service, Date.now());
  expect(originalsOf(copy)).toHaveLength(2);
  const { id } = JSON.parse(readFileSync(join(copy, '.albumen/copy.json'), 'utf8'));
  expect((await service.copies.list()).copies).toMatchObject([{ id, complete: true }]);

  await service.copies.remove(id);
  expect([(await service.copies.list()).copies, service.session.home.settings().secondCopy]).toEqual([
    [],
    null,
  ]);
});

test('a copy stays listed through a change of library, and is in use again after changing back', async () => {
  const { service, dir, library, opened } = await withPhoto();
  const copy = join(dir, 'copy');
  await backUp(opened.storage, copy, { thorough: false });
  service.session.home.saveSettings({ secondCopy: copy });
  await service.library.change({ location: join(dir, 'another') });
  expect(await service.copies.list()).toMatchObject({
    copies: [],
    unused: [{ location: copy, why: 'other-library' }],
  });
  await expect(service.copies.update([{ id: copy, thorough: false }])).rejects.toThrow(/no second copy of/);
  await service.library.change({ location: library });
  expect(await service.copies.list()).toMatchObject({
    copies: [{ location: copy, complete: true }],
    unused: [],
  });
});

test('a server’s token is sealed, the schedule serves every copy, and one that is away stops no other', async () => {
  const seal = async (secret: string) => Buffer.from(secret).toString('hex');
  const unseal = async (sealed: string) => Buffer.from(sealed, 'hex').toString();
  const { service, dir, home } = await withPhoto({ seal, unseal });
  const { server, stored } = await serverSite();
  const adding = (token: string) => service.copies.add(server.url, { secret: { token }, raise: true });
  await expect(adding('alb_wrong')).rejects.toThrow(/token/);
  expect(filesNamed(home, 'token')).toEqual([]);
  expect(await service.copies.add(join(dir, 'copy'), { raise: true })).toMatchObject({ raised: false });
  const { id, raised } = await adding(server.token);
  expect([raised, service.session.home.settings().copiesBeforeFreeing]).toEqual([true, 2]);
  const [tokenFile] = filesNamed(home, 'token');
  for (const file of [tokenFile, join(home, 'copies.json')])
    expect(readFileSync(file, 'utf8')).not.toContain(server.token);

  await service.library.reopen();
  rmSync(join(dir, 'copy'), { recursive: true });
  await doDueMaintenance(service, Date.now());
  expect([await stored(), existsSync(join(dir, 'copy'))]).toEqual([[sha256('original')], false]);
  expect(await service.copies.remove(id)).toMatchObject({ asked: 2, places: 1 });
  expect(filesNamed(home, 'token')).toEqual([]);
});

test.skipIf(servicesSkipReason)('a bucket’s keys are kept in a private file, and open it again', async () => {
  const { service, home } = await withPhoto();
  const { address, stored } = await newBucket();
  const {
    ALBUMEN_S3_ENDPOINT: endpoint,
    ALBUMEN_S3_ACCESS_KEY: accessKey,
    ALBUMEN_S3_SECRET_KEY: secretKey,
  } = address.env;
  const secret = { endpoint, region: '', accessKey, secretKey };
  const { id } = await service.copies.add(address.location, { secret, raise: false });
  expect(statSync(filesNamed(home, 'token')[0]).mode & 0o077).toBe(0);
  await service.library.reopen();
  await service.copies.update([{ id, thorough: true }]);
  expect(await stored()).toEqual([sha256('original')]);
  expect((await service.copies.list()).copies).toMatchObject([
    { kind: 'bucket', complete: true, counts: true },
  ]);
});

test('the page cannot name a folder, and a damaged list is not taken for an empty one', async () => {
  const { service, dir, home } = await withPhoto();
  const typed = { location: join(dir, 'copy'), secret: { token: 'x' } };
  await expect(dispatcherOf(service)('copies.addRemote', typed)).rejects.toThrow(/not a server’s address/);
  writeFileSync(join(home, 'copies.json'), '{"format": 1, "cop');
  await expect(service.copies.list()).rejects.toThrow(/cannot be read/);
});
