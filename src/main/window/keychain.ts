import { safeStorage } from 'electron';
import { attempt } from '../../shared/attempt.ts';
import type { Keychain } from '../service/home/tokens.ts';

export const keychain: Keychain = {
  async seal(secret) {
    return safeStorage.isEncryptionAvailable() ? safeStorage.encryptString(secret).toString('base64') : null;
  },
  async unseal(sealed) {
    return attempt(() => safeStorage.decryptString(Buffer.from(sealed, 'base64'))) ?? null;
  },
};
