import { type Reason, sentenceOf } from '../../shared/reasons.ts';

/** Why a file is not decoded, or gets no preview. */
export class Refusal extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(sentenceOf(reason));
    this.reason = reason;
  }
}
