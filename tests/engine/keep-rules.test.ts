import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { at, offloading, restoring, stepsOf } from './support/computer.ts';
import { backedUp, linked, media, offloaded, picture, video } from './support/real.ts';
import { liveIn } from './support/world.ts';

const [original, other, clip] = await Promise.all([picture(1), picture(2), video(3)]);
const DAY = 86_400;

describe('move mode', () => {
  test('shows a new file’s upload and offload together, and does both in one run', async () => {
    const { computer, phone } = await linked({ 'a.jpg': original }, { mode: 'move' });
    const plan = await computer.plan();
    const [upload, offload] = plan.actions;
    expect(stepsOf(plan)).toEqual(['offload a.jpg', 'upload a.jpg']);
    expect(offload.dependsOn).toBe(upload.id);
    expect(offload.frees).toBeGreaterThan(0);

    const run = await computer.apply(plan);
    expect(run.jobs).toEqual({ 'upload a.jpg': 'copied', 'offload a.jpg': 'freed' });
    expect(run.freed).toBe(original.length - phone.bytes('a.jpg').length);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.steps()).toEqual([]);
  });

  test('never offloads a file whose upload was unticked', async () => {
    const { computer, phone } = await linked({ 'a.jpg': original }, { mode: 'move' });
    const plan = await computer.plan();
    expect((await computer.apply(plan, { accept: [plan.actions[1].id] })).jobs).toEqual({
      'offload a.jpg': 'skipped',
    });
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
  });

  test.each(['backup', 'mirror'] as const)('is the only mode that frees space, unlike %s', async (mode) => {
    const { computer } = await backedUp({ 'a.jpg': original }, { mode });
    expect(await computer.steps()).toEqual([]);
    await computer.link({ mode: 'move' });
    expect(await computer.steps()).toEqual(['offload a.jpg']);
  });
});

describe('keep rules', () => {
  test('the last 30 days stay until they are older', async () => {
    const { computer, phone, clock } = await backedUp({ 'old.jpg': 'old' });
    phone.put('29.jpg', 'recent', clock.time / 1000 - 29 * DAY);
    phone.put('31.jpg', 'less recent', clock.time / 1000 - 31 * DAY);
    await computer.sync();
    await computer.link({ mode: 'move' });
    expect(await computer.steps()).toEqual(['offload 31.jpg', 'offload old.jpg']);
    expect(await computer.left()).toEqual({ '29.jpg': 'It is from the last 30 days.' });

    clock.time += DAY * 1000;
    expect(await computer.steps()).toContain('offload 29.jpg');
  });

  test('go by capture time, stored or not, whatever a copy has done to the mtime', async () => {
    const { computer, phone, clock } = await linked({ 'notes.txt': '' }, { mode: 'move' });
    const now = clock.time / 1000;
    const taken = (seed, days) => picture(seed, { takenAt: new Date((now - days * DAY) * 1000).toJSON() });
    phone.put('old.jpg', await taken(1, 40), now - DAY);
    phone.put('recent.jpg', await taken(2, 5));
    phone.put('future.jpg', await taken(3, -400));
    expect((await computer.sync()).jobs).toMatchObject({
      'offload old.jpg': 'freed',
      'offload recent.jpg': 'skipped',
      'offload future.jpg': 'freed',
    });
    expect(await computer.steps()).toEqual([]);
    expect(await computer.left()).toMatchObject({ 'recent.jpg': 'It is from the last 30 days.' });
  });

  test('favourites stay, unless the album says otherwise or the file is named', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.jpg': other });
    phone.favouritePaths.add(at('a.jpg'));
    expect(await computer.steps(offloading(CAMERA))).toEqual(['offload b.jpg']);
    expect(await computer.left(offloading(CAMERA))).toEqual({ 'a.jpg': 'Favourites are kept.' });
    expect(await computer.steps(offloading('a.jpg'))).toEqual(['offload a.jpg']);

    await computer.link({ mode: 'move', keepFavourites: false });
    expect(await computer.steps()).toEqual(['offload a.jpg', 'offload b.jpg']);
  });

  test.each([
    ['photos', 'offload a.jpg'],
    ['videos', 'offload v.mp4'],
  ] as const)('an album can free its %s alone', async (offloads, step) => {
    const { computer } = await backedUp({ 'a.jpg': original, 'v.mp4': clip });
    await computer.link({ mode: 'move', offloads });
    expect(await computer.steps()).toEqual([step]);
  });

  test('a restored original is uploaded and kept, through a restart and a rename, until asked for', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original }, { mode: 'move' });
    await computer.restore('a.jpg');
    computer.restart();
    expect(await computer.plan()).toMatchObject({ actions: [], entries: [{ state: 'uploaded' }] });

    phone.rename(at('a.jpg'), at('b.jpg'));
    expect((await computer.sync()).jobs).toEqual({ 'rename b.jpg': 'updated' });
    expect(await computer.steps()).toEqual([]);
    expect(await computer.steps(offloading(CAMERA))).toEqual([]);
    expect(await computer.steps({ ...offloading(CAMERA), includeRestored: true })).toEqual(['offload b.jpg']);
  });
});

describe('a preview', () => {
  test('has the size that the settings give', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    computer.settings.previewEdge = 700;
    await computer.offload(CAMERA);
    expect(await sharp(phone.bytes('a.jpg')).metadata()).toMatchObject({ width: 700, height: 525 });
  });

  test('is not made of a small, undecodable or other kind of file, which stays with the reason', async () => {
    const small = await sharp(original).resize(200).jpeg({ quality: 50 }).toBuffer();
    const files = { 'small.jpg': small, 'broken.jpg': 'no picture', 'shot.png': 'png' };
    const { computer, phone } = await backedUp(files, { mode: 'move' });
    expect(phone.contents()).toEqual(hashesOf(files));
    expect(await computer.steps()).toEqual([]);
    expect(await computer.left()).toEqual({
      'small.jpg': expect.stringContaining('already small'),
      'broken.jpg': expect.stringMatching(/\w+ \w+/),
      'shot.png': expect.stringContaining('choose to free screenshots'),
    });
  });

  test('is not made of a video without ffmpeg, and the plan says how to get it', async () => {
    const { computer } = await backedUp({ 'v.mp4': clip });
    using _ = vi.spyOn(media, 'makesPosters', 'get').mockReturnValue(false);
    expect(await computer.plan(offloading(CAMERA))).toMatchObject({
      actions: [],
      warnings: [{ kind: 'no-ffmpeg', message: expect.stringContaining('install ffmpeg') }],
    });
  });

  test('is never offloaded again, even by name', async () => {
    const { computer } = await offloaded({ 'a.jpg': original });
    expect(await computer.steps(offloading('a.jpg'))).toEqual([]);
  });

  test('stays when the phone has no room for its original, which is said beforehand', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': original });
    const before = phone.contents();
    phone.capacity = original.length;
    const place = vi.spyOn(phone, 'place');
    expect(await computer.warnings(restoring(CAMERA))).toEqual(['phone-full']);
    expect((await computer.restore(CAMERA)).reasons['restore a.jpg']).toMatch(/not enough free space/);
    expect(place).not.toHaveBeenCalled();
    expect(phone.contents()).toEqual(before);
  });

  test('is announced to the gallery when it comes and when it goes, under both names', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': original, 'v.mp4': clip });
    const paths = ['a.jpg', 'v.mp4', 'v.mp4.jpg'].map(at);
    expect(phone.announced.splice(0).sort()).toEqual(paths);
    await computer.restore(CAMERA);
    expect(phone.announced.sort()).toEqual(paths);
  });
});
