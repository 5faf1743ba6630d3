/**
 * Notices an engine that has greeted and then hangs.
 *
 * A hook or a dialog may take any time, so requests have no limit. Instead, an engine that is silent
 * while something waits for it gets a ping. Silence is counted in checks and not by a clock, so a
 * machine that slept, or an agent that was suspended or busy, has lost one check at most.
 */

const CHECK_EVERY_MS = 5000;
/** A call can be under way at one check by chance, so the first one that finds it sends no ping. */
const CHECKS_UNTIL_PING = 2;
const CHECKS_UNTIL_HUNG = 5;

interface Watched {
  isAwaited(): boolean;
  ping(): void;
  onHang(): void;
}

export class Watchdog {
  readonly #watched: Watched;
  #timer: NodeJS.Timeout | undefined;
  #silentChecks = 0;

  constructor(watched: Watched) {
    this.#watched = watched;
  }

  /** Whether a ping has gone unanswered from one check to the next. */
  get hasMissedPing(): boolean {
    return this.#silentChecks > CHECKS_UNTIL_PING;
  }

  start(): void {
    this.#timer ??= setInterval(() => this.#check(), CHECK_EVERY_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** Any output shows that the engine is alive. */
  noteOutput(): void {
    this.#silentChecks = 0;
  }

  #check(): void {
    // A ping must be answered even if the user has interrupted the call that waited.
    const isOwed = this.#silentChecks >= CHECKS_UNTIL_PING || this.#watched.isAwaited();
    this.#silentChecks = isOwed ? this.#silentChecks + 1 : 0;
    if (this.#silentChecks === CHECKS_UNTIL_PING) this.#watched.ping();
    else if (this.#silentChecks === CHECKS_UNTIL_HUNG) this.#watched.onHang();
  }
}
