// Loaded before the app. It lets a test move the service's clock on, which fires its long timers.
const threads = require('node:worker_threads');

const LONG = 5 * 60_000;

if (threads.isMainThread) {
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, execArgv: ['--require', __filename] });
    }
  };
  require('node:module').syncBuiltinESMExports();
} else {
  const [{ now }, { setInterval }] = [Date, globalThis];
  const timers = [];
  let ahead = 0;
  Date.now = () => now() + ahead;
  globalThis.setInterval = (callback, delay, ...rest) => {
    if (delay >= LONG) timers.push(callback);
    return setInterval(callback, delay, ...rest);
  };
  new threads.BroadcastChannel('clock').unref().onmessage = ({ data: days }) => {
    ahead += days * 86_400_000;
    for (const timer of timers) timer();
  };
}
