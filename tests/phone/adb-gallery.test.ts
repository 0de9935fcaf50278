import { expect, test } from 'vitest';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { RIG_CARD } from '../support/rig.ts';
import { expected, placement } from './helpers.ts';

const SCAN = 'content call --uri content://media --method';
const MAIN = '/storage/emulated/0';

describeOnRig('the gallery', () => {
  test('on Android 11 and later scans a few files one by one, and many by the volume', async () => {
    const rig = await rigForTest({ sdk: 30, javaMs: 0 });
    const phone = await rig.open();
    await phone.announce([]);
    await phone.announce(["DCIM/it's $(a).jpg"]);
    await phone.announce([
      ...Array.from({ length: 100 }, (_, index) => `DCIM/${index}.jpg`),
      `${RIG_CARD}/a.jpg`,
    ]);
    expect(rig.calls()).toEqual([
      `${SCAN} scan_file --arg ${MAIN}/DCIM/it's $(a).jpg`,
      `${SCAN} scan_volume --arg external_primary`,
      `${SCAN} scan_volume --arg 1a2b-3c4d`,
    ]);
  });

  test('on Android 10 and earlier gets a broadcast for each file, and has no favourites', async () => {
    const rig = await rigForTest({ sdk: 29 });
    const phone = await rig.open();
    await phone.announce(['DCIM/a #1?.jpg', `${RIG_CARD}/я.jpg`]);
    expect(await phone.favourites()).toEqual(new Set());
    expect(rig.calls()).toEqual(
      [`${MAIN}/DCIM/a%20%231%3F.jpg`, `${RIG_CARD}/%D1%8F.jpg`].map(
        (path) => `am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d file://${path}`,
      ),
    );
  });

  test('names its favourites, and is asked to mark what replaces one', async () => {
    const rig = await rigForTest({ javaMs: 0 });
    const phone = await rig.open();
    rig.put("DCIM/it's.heic", 'old');
    rig.setTool(
      'content',
      `echo "Row: 0 _data=${MAIN}/DCIM/it's.heic"; echo "Row: 1 _data=${RIG_CARD}/b, c.jpg"`,
    );
    expect(await phone.favourites()).toEqual(new Set(["DCIM/it's.heic", `${RIG_CARD}/b, c.jpg`]));

    rig.setTool('content', null);
    await phone.place(placement("DCIM/it's.jpg", 'new', { replaces: expected("DCIM/it's.heic", 'old') }));
    await phone.announce(["DCIM/it's.heic", "DCIM/it's.jpg"]);
    expect(rig.calls().slice(-1)).toEqual([
      `content update --uri content://media/external/file --bind is_favorite:i:1 --where _data='${MAIN}/DCIM/it''s.jpg'`,
    ]);
  });
});

describeOnRig('a swap', () => {
  test.each([
    [26, 'sync'],
    [30, 'fsync'],
  ])('on SDK %i flushes with %s before the rename, and again before the removal', async (sdk, flush) => {
    const rig = await rigForTest({ sdk });
    rig.put('DCIM/a.heic', 'old');
    for (const tool of ['sync', 'fsync']) rig.setTool(tool, `echo ${tool} >>/data/calls.log`);
    for (const tool of ['mv', 'rm'])
      rig.setTool(tool, `echo ${tool} >>/data/calls.log; /system/bin/${tool} "$@"`);
    const phone = await rig.open();
    await phone.place(placement('DCIM/a.jpg', 'new', { replaces: expected('DCIM/a.heic', 'old') }));
    expect(rig.calls()).toEqual([flush, 'mv', flush, 'rm']);
  });
});
