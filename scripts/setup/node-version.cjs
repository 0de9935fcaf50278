// Must load on Node 10.
const [major, minor] = process.versions.node.split('.').map(Number);

/** Older ones crash in SQLite, or cannot run TypeScript. */
exports.nodeIsRecent = major >= 24 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);

/** Whether it can run the set-up scripts, which look for a newer one. */
exports.nodeCanSetUp = major >= 18;

/** Vite and Electron's installer need a Node that can `require` an ES module: 20.19, 22.12 or later. */
exports.nodeRunsTools = Boolean(process.features.require_module);

exports.NODE_ADVICE = `Albumen needs Node.js 22.18 or later, and this is ${process.version}. Install a newer one.`;
