/** Notices which comments were really on screen for long enough to be read. */

/** @import { Comment } from "../../sites/types.js" */

const TICK_MS = 250;
const MS_PER_WORD = 100;
const SHORTEST_MS = 1500;
const LONGEST_MS = 20_000;
const SHARE_IN_VIEW = 0.6;
/** A comment taller than the window is never mostly in view. */
const PIXELS_IN_VIEW = 250;
const THRESHOLDS = Array.from({ length: 21 }, (_, step) => step / 20);

/**
 * The time that a quick skim takes.
 * @param {string} text
 */
export const readingMs = (text) => Math.min(Math.max(text.split(/\s+/).length * MS_PER_WORD, SHORTEST_MS), LONGEST_MS);

export class Dwelling {
  /** @type {Map<Element, Comment>} */
  #watched = new Map();
  /** @type {Set<Element>} */
  #inView = new Set();
  /** @type {Map<string, number>} By comment id, because nodes are recycled. */
  #dwelt = new Map();
  /** @type {Set<string>} */
  #read = new Set();
  #timer = 0;
  #tick;
  #observer = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio, intersectionRect } of entries) {
        const seen = intersectionRect.height > 0 && intersectionRatio >= SHARE_IN_VIEW;
        if (seen || intersectionRect.height >= PIXELS_IN_VIEW) this.#inView.add(target);
        else this.#inView.delete(target);
      }
    },
    { threshold: THRESHOLDS },
  );

  /**
   * @param {Document} document
   * @param {() => boolean} isCovered
   * @param {(ids: string[]) => void} onRead
   */
  constructor(document, isCovered, onRead) {
    // Counting ticks, not the clock, leaves out the time that the computer slept.
    this.#tick = () => {
      const read = document.hidden || isCovered() ? [] : this.#dwell();
      if (read.length) onRead(read);
    };
  }

  /** @param {Comment[]} comments All those to time from now on. */
  watch(comments) {
    /** @type {Map<Element, Comment>} */
    const watched = new Map(comments.map((comment) => [comment.body, comment]));
    for (const body of this.#watched.keys()) {
      if (watched.has(body)) continue;
      this.#observer.unobserve(body);
      this.#inView.delete(body);
    }
    for (const body of watched.keys()) this.#observer.observe(body);
    this.#watched = watched;
    if (watched.size) {
      this.#timer ||= setInterval(this.#tick, TICK_MS);
    } else {
      clearInterval(this.#timer);
      this.#timer = 0;
    }
  }

  #dwell() {
    const read = [];
    for (const body of this.#inView) {
      const comment = this.#watched.get(body);
      if (!comment || this.#read.has(comment.id)) continue;
      if (!body.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
      const dwelt = (this.#dwelt.get(comment.id) ?? 0) + TICK_MS;
      this.#dwelt.set(comment.id, dwelt);
      if (dwelt < readingMs(comment.text)) continue;
      this.#read.add(comment.id);
      read.push(comment.id);
    }
    return read;
  }
}
