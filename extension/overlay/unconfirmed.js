/** The reader's own ratings and forecasts, from the click until a reply from the server shows them. */

/** @import { StampedAction } from "../api/types.js" */

export class Unconfirmed {
  /** @type {Map<string, StampedAction>} By event id, oldest first. */
  #events = new Map();
  /** @type {Set<string>} Those that the transport has not answered for yet. */
  #inFlight = new Set();

  /** @param {StampedAction} event */
  add(event) {
    this.#events.set(event.id, event);
    this.#inFlight.add(event.id);
  }

  /**
   * @param {string} id
   * @param {boolean} refused
   */
  settle(id, refused) {
    this.#inFlight.delete(id);
    if (refused) this.#events.delete(id);
  }

  /** @param {StampedAction[]} waiting From the outbox, which may hold some from before this page was loaded. */
  recall(waiting) {
    const events = [...this.#events.values(), ...waiting].sort((a, b) => a.time.localeCompare(b.time));
    this.#events = new Map(events.map((event) => [event.id, event]));
  }

  get settled() {
    return [...this.#events.keys()].filter((id) => !this.#inFlight.has(id));
  }

  /** @param {string[]} ids */
  confirm(ids) {
    for (const id of ids) this.#events.delete(id);
  }

  /**
   * @param {string} id A comment's.
   * @returns {number | null | undefined} Null for an undone rating.
   */
  stars(id) {
    const latest = [...this.#events.values()].findLast((event) => event.type === "rating" && event.comment_id === id);
    return latest?.type === "rating" ? latest.stars : undefined;
  }

  get forecast() {
    return [...this.#events.values()].findLast((event) => event.type === "forecast")?.probabilities;
  }
}
