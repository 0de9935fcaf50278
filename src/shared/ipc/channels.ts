export const CALL_CHANNEL = 'albumen:call';
export const CHANGE_CHANNEL = 'albumen:change';
export const GO_CHANNEL = 'albumen:go';
