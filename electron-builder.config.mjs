import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';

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
    // npm may install these beside the build of sharp that Electron loads.
    '!**/node_modules/{@emnapi/*,@img/sharp-*{wasm32,musl}*}/**',
    '!**/node_modules/better-sqlite3/{build,deps,src}/**',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: as above
    '!**/node_modules/better-sqlite3/prebuilds/!(*-${arch}.node)',
    // Two copies of Perl come with ExifTool, and only the ES module's is loaded.
    '!**/node_modules/@6over3/zeroperl-ts/dist/cjs/**',
    '!**/*.{map,d.ts,d.mts,d.cts}',
  ],
  // The system's loader finds libvips beside sharp's addon, and cannot look into an archive.
  asarUnpack: '**/node_modules/@img/sharp-*/**',
  beforePack({ electronPlatformName, arch }) {
    const addon = `@img/sharp-${electronPlatformName}-${Arch[arch]}`;
    if (!existsSync(new URL(`node_modules/${addon}`, import.meta.url)))
      throw new Error(`${addon} is not installed. Build the package on the kind of computer that it is for.`);
  },
  // better-sqlite3 and usb come with Node-API binaries, which Electron loads as they are.
  npmRebuild: false,
  electronLanguages: ['en', 'en-US'],

  // docs/reference/installing.md gives the reason for each.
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
    // libmtp-runtime is for its udev rules, which let a desktop user open the phones that systemd's miss.
    recommends: ['adb', 'ffmpeg', 'libmtp-runtime'],
    fpm: ['resources/launchers/deb=/usr/bin/albumen'],
  },
  mac: {
    target: 'dmg',
    extraResources: { from: 'resources/launchers/mac', to: 'bin/albumen' },
    category: 'public.app-category.photography',
  },
  win: {
    target: 'nsis',
    extraFiles: { from: 'resources/launchers/windows.cmd', to: 'bin/albumen.cmd' },
  },
};
