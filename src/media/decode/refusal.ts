/** Why a file is not decoded, or gets no preview, in words for the person who owns it. */
export class Refusal extends Error {}
