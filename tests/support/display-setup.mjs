import { supplyDisplay } from '../../scripts/setup/display.mjs';
import { supplyElectron } from '../../scripts/setup/electron.mjs';

export default async function setup() {
  supplyElectron();
  await supplyDisplay();
}
