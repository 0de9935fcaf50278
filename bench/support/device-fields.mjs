// Loaded into @immich/cli. From version 3 it leaves out two fields that a version 2 server demands and never reads back.

const { fetch } = globalThis;

globalThis.fetch = (address, options) => {
  if (options?.body instanceof FormData && !options.body.has('deviceId')) {
    options.body.set('deviceId', 'CLI');
    options.body.set('deviceAssetId', 'CLI');
  }
  return fetch(address, options);
};
