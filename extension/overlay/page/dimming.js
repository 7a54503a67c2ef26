/** Fades weak comments with one attribute and one adopted style sheet, neither of which outlives it. */

import { paced } from "./pacing.js";

/** @import { Comment } from "../../sites/types.js" */

export const DIMMED = "data-readworthy-dim";

const FADES_PER_FRAME = 96;

export class Dimming {
  #sheet = new CSSStyleSheet();
  /** @type {Set<Document | ShadowRoot>} */
  #roots = new Set();
  /** @type {Set<Element>} Remembered, because a virtual list may bring back a node that has left the page. */
  #dimmed = new Set();

  constructor() {
    this.#sheet.replaceSync(`[${DIMMED}]:not(:hover, :focus-within) { opacity: 0.35 !important; }`);
  }

  /**
   * @param {(Document | ShadowRoot)[]} roots
   * @param {Set<Comment>} weak
   * @param {AbortSignal} signal
   */
  async apply(roots, weak, signal) {
    if (signal.aborted) return;
    if (!weak.size) return this.restore();
    for (const root of roots) {
      this.#roots.add(root);
      if (![...root.adoptedStyleSheets].includes(this.#sheet)) root.adoptedStyleSheets.push(this.#sheet);
    }
    await paced(this.#changes(new Set([...weak].map(({ body }) => body))), FADES_PER_FRAME, signal);
  }

  async restore() {
    await paced(this.#changes(new Set()), FADES_PER_FRAME);
    for (const root of this.#roots) {
      root.adoptedStyleSheets = [...root.adoptedStyleSheets].filter((sheet) => sheet !== this.#sheet);
    }
    this.#roots.clear();
  }

  /** @param {Set<Element>} bodies */
  *#changes(bodies) {
    for (const body of new Set([...this.#dimmed, ...bodies])) {
      const dim = bodies.has(body);
      if (dim) this.#dimmed.add(body);
      else this.#dimmed.delete(body);
      if (body.hasAttribute(DIMMED) !== dim) yield body.toggleAttribute(DIMMED, dim);
    }
  }
}
