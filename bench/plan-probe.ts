// Makes one of the window's plans as its service does, and prints the seconds and the size of it: plan-probe.ts KIND

// Each start from source would count as another build, and trust nothing that the last one found.
globalThis.SOURCE_HASH = 'bench';
const { choosePhone } = await import('../src/main/phone/choose-phone.ts');
const { Diff } = await import('../src/main/service/diff.ts');
const { createService } = await import('../src/main/service/service.ts');

const kind = process.argv[2];
const service = createService({ access: 'write' });
const engine = await service.session.engine();
const phone = await choosePhone(undefined, undefined, process.env.ANDROID_SERIAL);
const paths = service.session.home.albums.linked(phone.info.id).map(({ path }) => path);

const [began, before] = [performance.now(), process.cpuUsage()];
const plan = await engine.plan(phone, kind === 'diff' ? { goal: 'sync' } : { goal: kind, paths });
const count = kind === 'diff' ? new Diff(plan).entries(paths[0], 'all').length : plan.actions.length;
const { user, system } = process.cpuUsage(before);
console.log(
  JSON.stringify({ seconds: (performance.now() - began) / 1000, processor: (user + system) / 1e6, count }),
);
await phone.close();
await service.close();
