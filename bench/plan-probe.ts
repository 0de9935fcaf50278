// Makes one of the window's plans as its service does, and prints the seconds and the size of it: plan-probe.ts KIND

import { choosePhone } from '../src/main/phone/choose-phone.ts';
import { Diff } from '../src/main/service/diff.ts';
import { createService } from '../src/main/service/service.ts';

const kind = process.argv[2];
const service = createService({ access: 'write' });
const engine = await service.session.engine();
const phone = await choosePhone(undefined, undefined, process.env.ANDROID_SERIAL);
const paths = service.session.home.albums.linked(phone.info.id).map(({ path }) => path);

const began = performance.now();
const plan = await engine.plan(phone, kind === 'diff' ? { goal: 'sync' } : { goal: kind, paths });
const count = kind === 'diff' ? new Diff(plan).entries(paths[0], 'all').length : plan.actions.length;
console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000, count }));
await phone.close();
await service.close();
