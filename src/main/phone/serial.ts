/** Whether whole production runs share this serial. */
export function isJunkSerial(serial: string): boolean {
  return /^(|unknown|null|(.)\2*|0?123456789(0|abcdef)?)$/i.test(serial);
}
