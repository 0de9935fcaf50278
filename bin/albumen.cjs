#!/usr/bin/env node
// What npm links as `albumen`. A Node that cannot even parse the launcher still gets an explanation.
const { NODE_ADVICE, nodeCanSetUp } = require('../scripts/setup/node-version.cjs');

if (nodeCanSetUp) {
  import('./albumen.mjs');
} else {
  console.error(NODE_ADVICE);
  process.exitCode = 2;
}
