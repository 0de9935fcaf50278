import sharp from 'sharp';

export { compare } from '../compare/compare.ts';
export { preview } from './preview.ts';
export { thumbnail } from './thumbnail.ts';

// Each file is seen once, and the pool already has a process for each core.
sharp.cache(false);
sharp.concurrency(1);
