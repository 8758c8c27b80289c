// The two ways in which a request fails.

/** flank has answered with an error, whose message is for the user. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {ErrorKind} kind
   */
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

/** flank is not there to answer. */
export class Unreachable extends Error {}
