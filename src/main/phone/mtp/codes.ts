/** Every operation that Albumen can send. None changes a device. */
export const OPERATION = {
  getDeviceInfo: 0x1001,
  openSession: 0x1002,
  closeSession: 0x1003,
  getStorageIds: 0x1004,
  getStorageInfo: 0x1005,
  getObjectHandles: 0x1007,
  getObjectInfo: 0x1008,
  getObject: 0x1009,
  getPartialObject: 0x101b,
  getObjectPropValue: 0x9803,
  getObjectPropList: 0x9805,
} as const;

export type Operation = keyof typeof OPERATION;

export const RESPONSE = {
  ok: 0x2001,
  invalidObjectHandle: 0x2009,
  accessDenied: 0x200f,
  storeNotAvailable: 0x2013,
  sessionAlreadyOpen: 0x201e,
} as const;

export const PROPERTY = { format: 0xdc02, size: 0xdc04, name: 0xdc07, modified: 0xdc09 } as const;

export const FOLDER_FORMAT = 0x3001;

/** The parent that stands for the top of a storage. */
export const ROOT = 0xffffffff;

/** What a 32-bit length holds when the real one does not fit. */
export const OVER_4_GB = 0xffffffff;

/** One answer was refused or made no sense. The device can still be used. */
export class BadAnswer extends Error {
  /** Absent when the answer was malformed. */
  readonly response: number | undefined;

  constructor(message: string, response?: number) {
    super(message);
    this.response = response;
  }
}

export function malformed(what: string): BadAnswer {
  return new BadAnswer(`the device sent a malformed answer: ${what}`);
}

export function refused(response: number): BadAnswer {
  const why = response === RESPONSE.accessDenied ? 'denied access' : 'refused';
  return new BadAnswer(`the device ${why}, with code 0x${response.toString(16)}`, response);
}

/** For `catch`: gives a bad answer as a value, and lets any other failure through. */
export function badAnswer(error: unknown): BadAnswer {
  if (error instanceof BadAnswer) return error;
  throw error;
}
