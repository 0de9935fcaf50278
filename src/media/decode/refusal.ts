/** Why a file is not decoded, or gets no preview. The message is shown to the user. */
export class Refusal extends Error {}
