// Supplies what a command needs and the machine lacks, or says what to install. Runs on Node 20.
//
//   node scripts/setup.mjs NEED... [-- PROGRAM ARGS...]
import { endAs, run } from './setup/child.mjs';
import { supplyDisplay } from './setup/display.mjs';
import { supplyElectron } from './setup/electron.mjs';
import { linkNode, supplyNode } from './setup/node.mjs';
import { supplyReleased } from './setup/released.mjs';
import { supplyStorage } from './setup/storage.mjs';
import { Missing, orExplain } from './setup/system.mjs';
import { supplyBaselines, supplyMediaTools, supplyRig, supplyUsbLab } from './setup/test-tools.mjs';

const SUPPLIERS = {
  node: linkNode,
  electron: supplyElectron,
  display: supplyDisplay,
  media: supplyMediaTools,
  baselines: supplyBaselines,
  rig: supplyRig,
  storage: supplyStorage,
  released: supplyReleased,
  usb: supplyUsbLab,
};

const words = process.argv.slice(2);
const split = words.includes('--') ? words.indexOf('--') : words.length;
const [program, ...args] = words.slice(split + 1);

await orExplain(async () => {
  for (const need of words.slice(0, split)) {
    if (!Object.hasOwn(SUPPLIERS, need)) {
      throw new Missing(`"${need}" is not one of: ${Object.keys(SUPPLIERS).join(', ')}.`);
    }
    await SUPPLIERS[need]();
  }
  if (program) endAs(await run(program === 'node' ? supplyNode() : program, args));
});
