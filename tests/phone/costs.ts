import type { RigPhone } from '../support/rig.ts';

/** What the phone had to do for `work`. Its processes include the threads that adbd starts. */
export async function costOf(rig: RigPhone, work: () => Promise<unknown>) {
  const [calls, started] = [rig.calls().length, await rig.started()];
  await work();
  const made = rig.calls().slice(calls);
  const count = (pattern: RegExp) => made.filter((call) => pattern.test(call)).length;
  return {
    processes: (await rig.started()) - started,
    javaStarts: count(/^content /),
    scans: count(/scan_file/),
    volumeScans: count(/scan_volume|scan_file --arg \/storage\/emulated\/0$/),
    syncs: count(/^sync/),
  };
}
