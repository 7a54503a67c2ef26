/**
 * Why a call did nothing. Only `unreachable` and `busy` pass by themselves.
 * @typedef {"unpaired" | "unreachable" | "busy" | "missing" | "refused"} FailureKind
 */

export class Failure extends Error {
  /**
   * @param {FailureKind} kind
   * @param {string} message The cause, then the cure.
   * @param {number} [retryMs] How long the server asked us to wait.
   */
  constructor(kind, message, retryMs = 0) {
    super(message);
    this.kind = kind;
    this.retryMs = retryMs;
  }

  get temporary() {
    return this.kind === "unreachable" || this.kind === "busy";
  }

  /** @param {unknown} error */
  static from(error) {
    return error instanceof Failure
      ? error
      : new Failure("refused", error instanceof Error ? error.message : "Failed.");
  }
}
