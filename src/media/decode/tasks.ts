import sharp from 'sharp';

export { compare } from '../compare/compare.ts';
export { keepsPicture } from '../compare/same-picture.ts';
export { preview } from './preview.ts';
export { thumbnail } from './thumbnail.ts';

// No cache or extra threads: each file is decoded once, and the pool has a process for each core.
sharp.cache(false);
sharp.concurrency(1);
