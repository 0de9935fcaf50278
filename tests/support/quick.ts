/** Whether this is `npm run test:quick`, which starts no adbd and no service. */
export const isQuick = process.env.ALBUMEN_TEST_QUICK === '1';
