/** Whether this is `npm run test:quick`, which starts no adbd and no service. */
export const isQuick = process.env.ALBUMEN_TEST_QUICK === '1';

/** Whether to take more seeds, interruptions and bytes than fit in CI's time. */
export const isLong = process.env.ALBUMEN_TEST_LONG === '1';
