// For ALBUMEN_USB: stand-in devices, but only if the MTP process can load its own installation's native USB code.
// Loading it opens no device.
import { createRequire } from 'node:module';

const { usb } = createRequire(process.argv[1])('usb');
if (typeof usb.getDevices !== 'function') throw new Error('The package `usb` is not whole.');

export const { bus } = await import(new URL(import.meta.url).searchParams.get('bus'));
