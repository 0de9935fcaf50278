import { createMedia } from '../../src/media/create-media.ts';

/** The real one, for all the test files of a process. It is never closed: its idle workers end with the process. */
export const media = createMedia();
