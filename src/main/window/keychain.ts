import { safeStorage } from 'electron';
import type { Keychain } from '../service/home/tokens.ts';

export const keychain: Keychain = {
  async seal(secret) {
    return safeStorage.isEncryptionAvailable() ? safeStorage.encryptString(secret).toString('base64') : null;
  },
  async unseal(sealed) {
    try {
      return safeStorage.decryptString(Buffer.from(sealed, 'base64'));
    } catch {
      return null;
    }
  },
};
