import { describe, expect, test } from 'vitest';
import { picture } from '../engine/support/toy.ts';
import { CAMERA } from '../support/files.ts';
import { refusal } from '../support/immich/shapes.ts';
import { toyEdit } from '../support/toy-media.ts';
import { SHAPES } from './connect.ts';
import { immichWorld } from './world.ts';

const STACK_PERMISSIONS = ['stack.create', 'stack.delete'];
const EDIT = toyEdit(picture(1), 1);

describe.for(SHAPES)('Immich %i', (version) => {
  /** A favourite in two albums, edited on the phone. */
  async function edited(permissions: string[] = []) {
    const home = await immichWorld(version, 1, {}, permissions);
    await home.apply();
    const old = home.store.holding(picture(1));
    home.store.update(old, { isFavorite: true });
    home.store.addAlbum('Wedding', [old]);
    home.phone.write(`${CAMERA}/1.jpg`, EDIT);
    return { ...home, old };
  }

  function expectReplaced({ store, old }: Awaited<ReturnType<typeof edited>>) {
    const edit = store.holding(EDIT);
    expect(store.own()).toEqual([old, edit]);
    expect([old.trashedAt, old.bytes]).toEqual([expect.any(Number), picture(1)]);
    expect([edit.trashedAt, edit.isFavorite, store.albumsOf(edit)]).toEqual([
      null,
      true,
      ['Camera', 'Wedding'],
    ]);
  }

  /** The routes that a replacement calls, from the check for a duplicate on. */
  async function undisturbed() {
    const home = await edited();
    await home.apply(undefined, () => home.immich.calls.splice(0));
    const routes = home.immich.calls.map(({ route }) => route);
    return { home, routes, first: routes.indexOf('POST /assets/bulk-upload-check') };
  }

  test('a replacement is upload, confirm, copy, trash', async () => {
    const { home, routes } = await undisturbed();
    expectReplaced(home);
    const steps = ['POST /assets', 'GET /assets/:id', 'PUT /assets/copy', 'DELETE /assets'];
    const taken = routes.slice(routes.indexOf(steps[0])).filter((route) => steps.includes(route));
    expect([...new Set(taken)]).toEqual(steps);
    expect((await home.engine.photos())[0].versions).toMatchObject([
      { id: home.old.id, trash: { reason: 'replaced' } },
      { state: 'current' },
    ]);
  });

  test.for(['before', 'after'])(
    'it is finished by a new process, wherever it stopped: %s each call',
    async (when) => {
      const { routes, first } = await undisturbed();
      for (let step = first; step < routes.length; step++) {
        const home = await edited();
        const { immich, store, old } = home;
        await home.apply(undefined, () => {
          immich.calls.length = 0;
          // From that call on nothing gets through, so the run ends with its job open.
          immich.fault = () => {
            if (immich.calls.length <= step) return undefined;
            return when === 'after' && immich.calls.length === step + 1
              ? 'lose the reply'
              : refusal(401, 'Invalid API key');
          };
        });
        if (old.trashedAt !== null) expectReplaced(home);

        immich.fault = undefined;
        const next = await home.restart();
        // A window lists the library before it plans, and so meets the new asset with no word of what it is.
        if (step % 2 === 0) await next.engine.photos();
        await next.apply();
        expectReplaced(home);
        const photos = await next.engine.photos();
        expect([await next.planned(), photos.length, photos[0].versions.length], routes[step]).toEqual([
          [],
          1,
          2,
        ]);
        expect(store.albums.size).toBe(2);
      }
    },
  );

  test.for([
    { how: 'stacked under', permissions: STACK_PERMISSIONS },
    { how: 'beside', permissions: [] },
  ])(
    'an edit with no answer is stored $how its photo, until it is approved',
    async ({ how, permissions }) => {
      const home = await edited(permissions);
      const { store, old } = home;
      await home.applyUnanswered();
      const edit = store.holding(EDIT);
      expect([old.trashedAt, edit.trashedAt, store.albumsOf(edit)]).toEqual([null, null, []]);
      expect([...store.stacks.values()]).toEqual(permissions.length > 0 ? [[old.id, edit.id]] : []);

      const next = await home.restart();
      expect((await next.plan()).actions).toMatchObject([
        { kind: 'replace', stored: true, reason: expect.stringContaining(`${how} the photo`) },
      ]);
      await next.apply();
      expectReplaced(home);
      expect([store.stacks.size, await next.planned()]).toEqual([0, []]);
    },
  );

  test('a stacked edit that is kept as a photo leaves the stack and joins the album', async () => {
    const { store, old, engine, applyUnanswered } = await edited(STACK_PERMISSIONS);
    await applyUnanswered();
    const edit = store.holding(EDIT);
    await engine.answerEdit(edit.id, 'keepBoth');
    expect([store.stacks.size, store.albumsOf(edit), old.trashedAt]).toEqual([0, ['Camera'], null]);
  });

  test('an edit that Immich will not give the description does not replace its photo', async () => {
    const { immich, old, apply } = await edited();
    Object.assign(old, { description: 'At the lake', sidecar: { description: 'At the lake' } });
    immich.fault = ({ route }) => (route === 'PUT /assets/copy' ? { status: 204 } : undefined);
    expect([(await apply()).jobs['1.jpg'], old.trashedAt]).toMatchObject([
      { outcome: 'skipped', reason: expect.stringContaining('the description of the old one') },
      null,
    ]);
    immich.fault = undefined;
    expect((await apply()).outcomes).toEqual({ '1.jpg': 'updated' });
  });

  test('a description that came from the old file itself is not waited for', async () => {
    const home = await edited();
    home.old.description = 'edit=0000';
    await home.apply();
    expectReplaced(home);
  });

  test('a person’s own stack is left as it is', async () => {
    const { store, old, applyUnanswered } = await edited(STACK_PERMISSIONS);
    const burst = [old.id, store.add('burst.jpg', 'burst').id];
    store.stacks.set(crypto.randomUUID(), burst);
    await applyUnanswered();
    expect([[...store.stacks.values()], store.holding(EDIT).trashedAt]).toEqual([[burst], null]);
  });

  test('an edit that is undone on the phone brings the first asset back', async () => {
    const home = await edited();
    await home.apply();
    home.phone.write(`${CAMERA}/1.jpg`, picture(1));
    expect((await home.apply()).outcomes).toEqual({ '1.jpg': 'copied' });
    expect(home.store.own().filter(({ trashedAt }) => trashedAt === null)).toEqual([home.old]);
    expect(await home.planned()).toEqual([]);
  });

  test('an edit that Immich’s app has uploaded is linked, and the old asset stays', async () => {
    const { store, old, apply, planned } = await edited();
    store.add('1.jpg', EDIT);
    expect(await planned()).toEqual(['link 1.jpg']);
    await apply();
    expect([old.trashedAt, await planned()]).toEqual([null, []]);
  });
});
