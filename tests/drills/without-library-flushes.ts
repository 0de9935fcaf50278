// Loaded ahead of the command line with `--import`: whatever it flushes on the library's disk stays in memory.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const libraryDevice = fs.statSync(process.env.ALBUMEN_LIBRARY).dev;
// The run that makes the library still flushes, or it would be refused before any original could be missed.
const isMade = fs.existsSync(`${process.env.ALBUMEN_LIBRARY}/.albumen/library.json`);
const isSkipped = (descriptor: number) => isMade && fs.fstatSync(descriptor).dev === libraryDevice;

const handle = await fs.promises.open(import.meta.filename);
const FileHandle = Object.getPrototypeOf(handle);
await handle.close();

for (const name of ['sync', 'datasync']) {
  const [method, withCallback, blocking] = [FileHandle[name], fs[`f${name}`], fs[`f${name}Sync`]];
  FileHandle[name] = async function () {
    if (!isSkipped(this.fd)) await method.call(this);
  };
  fs[`f${name}`] = (file, done) => (isSkipped(file) ? setImmediate(done, null) : withCallback(file, done));
  fs[`f${name}Sync`] = (file) => (isSkipped(file) ? undefined : blocking(file));
}
syncBuiltinESMExports();
