export const photoCalls = {};
