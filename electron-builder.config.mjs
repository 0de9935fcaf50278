import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const { author, files } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

/** An unpacked Electron to build on, in place of a download. */
const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'albumen.desktop.app',
  directories: { output: 'dist', buildResources: 'resources' },
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  publish: null,
  ...(runtime && {
    electronDist: runtime,
    electronVersion: readFileSync(join(runtime, 'version'), 'utf8').trim(),
  }),

  files: [
    ...files,
    // Under Electron, sharp always takes its WebAssembly build.
    '!**/node_modules/@img/sharp-{darwin,libvips,linux,win32}*/**',
    '!**/node_modules/better-sqlite3/{build,deps,src}/**',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: as above
    '!**/node_modules/better-sqlite3/prebuilds/!(*-${arch}.node)',
    // Two copies of Perl come with ExifTool, and only the ES module's is loaded.
    '!**/node_modules/@6over3/zeroperl-ts/dist/cjs/**',
    '!**/*.{map,d.ts,d.mts,d.cts}',
  ],
  // better-sqlite3 comes with Node-API binaries, which Electron loads as they are.
  npmRebuild: false,
  electronLanguages: ['en', 'en-US'],

  // docs/installing.md gives the reason for each.
  electronFuses: {
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: true,
    enableNodeCliInspectArguments: false,
    enableCookieEncryption: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // Setting a fuse breaks Electron's signature, without which Apple silicon runs nothing.
    resetAdHocDarwinSignature: true,
  },

  linux: {
    target: ['deb', 'tar.gz'],
    executableName: 'albumen-desktop',
    extraFiles: { from: 'resources/launchers/linux', to: 'albumen' },
    category: 'Graphics;Photography',
    synopsis: "Back up an Android phone's photos",
    maintainer: author,
  },
  deb: {
    recommends: ['adb', 'ffmpeg'],
    fpm: ['resources/launchers/deb=/usr/bin/albumen'],
  },
  mac: {
    target: { target: 'dmg', arch: ['arm64', 'x64'] },
    extraResources: { from: 'resources/launchers/mac', to: 'bin/albumen' },
    category: 'public.app-category.photography',
  },
  win: {
    target: 'nsis',
    extraFiles: { from: 'resources/launchers/windows.cmd', to: 'bin/albumen.cmd' },
  },
};
