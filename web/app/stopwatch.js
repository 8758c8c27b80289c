export class Stopwatch {
  #counted = 0;
  /** @type {number | null} When it was last started, in milliseconds. */
  #since = null;

  get isRunning() {
    return this.#since !== null;
  }

  get seconds() {
    return this.#counted + (this.#since === null ? 0 : (performance.now() - this.#since) / 1000);
  }

  /** @param {boolean} isOn */
  runIf(isOn) {
    [this.#counted, this.#since] = [this.seconds, isOn ? performance.now() : null];
  }

  /** @param {number} seconds */
  reset(seconds) {
    [this.#counted, this.#since] = [seconds, null];
  }
}
