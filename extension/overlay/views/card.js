/** What a badge opens: the comment's scores, and the reader's rating and forecast. */

import { stateOf } from "../wording.js";
import { button, fill, h, redraw } from "./elements.js";
import { forecastControl } from "./forecast.js";
import { savingNote } from "./saving.js";
import { scoreDetails } from "./scores.js";
import { isOurs } from "./shadow.js";
import { starControl } from "./stars.js";

/** @import { Session } from "../session.js" */

const MARGIN = 8;

/**
 * @param {number} value
 * @param {number} most
 */
const within = (value, most) => Math.max(MARGIN, Math.min(value, most - MARGIN));

/**
 * Beside, under or above the comment, so that it can still be read; failing that, by its badge.
 * @param {DOMRect} badge
 * @param {DOMRect} body
 * @param {number} width
 * @param {number} height
 * @param {number} right Where the free part of the window ends.
 */
function spotFor(badge, body, width, height, right) {
  const level = within(badge.top, innerHeight - height);
  const column = within(badge.left, right - width);
  const spots = [
    { left: Math.max(body.right, badge.right) + 2 * MARGIN, top: level },
    { left: column, top: Math.max(body.bottom, badge.bottom) + MARGIN },
    { left: column, top: Math.min(body.top, badge.top) - height - MARGIN },
  ];
  const fits = spots.find(({ left, top }) => top >= 0 && top + height <= innerHeight && left + width <= right);
  return fits ?? { left: badge.right + MARGIN, top: level };
}

/**
 * @typedef {object} Opened
 * @property {string} id
 * @property {HTMLElement} badge
 * @property {HTMLElement} details
 * @property {HTMLElement} controls
 * @property {{x: number, y: number}} [offset] From the badge to the controls.
 */

export class Card {
  #freeWidth;
  #session;
  /** @type {Opened | null} */
  #open = null;
  /** @type {{draw: () => void}[]} */
  #parts = [];

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {() => number} freeWidth
   */
  constructor(session, signal, freeWidth) {
    this.#freeWidth = freeWidth;
    this.#session = session;
    // The top layer is beyond the page's clipping, stacking and opacity.
    this.element = h("div", {
      class: "surface card",
      popover: "manual",
      role: "dialog",
      "aria-label": "Readworthy scores",
      tabindex: -1,
      keydown: (event) => this.#onKey(event),
    });
    const passively = { signal, capture: true, passive: true };
    addEventListener("scroll", () => this.#place(), passively);
    addEventListener("resize", () => this.#place(), passively);
    addEventListener("pointerdown", (event) => this.#onPointer(event), passively);
  }

  /**
   * @param {string} id
   * @param {HTMLElement} badge
   */
  toggle(id, badge) {
    const wasOpen = this.#open?.id === id;
    this.close();
    if (wasOpen) return;
    const details = h("div", { class: "stack" });
    const controls = h("div", { class: "stack" });
    this.#open = { id, badge, details, controls };
    badge.ariaExpanded = "true";
    const close = button("×", () => this.close(), { class: "close", "aria-label": "Close" });
    fill(this.element, details, controls, close);
    this.element.showPopover();
    this.draw();
    this.element.focus({ preventScroll: true });
  }

  close() {
    if (!this.#open) return;
    const { badge } = this.#open;
    this.#open = null;
    badge.ariaExpanded = "false";
    if (this.element.matches(":focus-within")) badge.focus({ preventScroll: true });
    this.element.hidePopover();
  }

  draw() {
    if (!this.#open) return;
    const { id, details, controls } = this.#open;
    const session = this.#session;
    if (!session.present.has(id) || session.state === "unpaired") return this.close();
    const score = session.score(id);
    redraw(details, score ? [score, session.model] : [session.state, session.problem], () =>
      score ? scoreDetails(score, session.model) : [h("h2", {}, stateOf(session)), h("p", {}, session.problem)],
    );
    redraw(controls, session.question?.state === "open" && session.question.title, () => this.#controls(id));
    for (const part of this.#parts) part.draw();
    this.#place();
  }

  /** @param {string} id */
  #controls(id) {
    const session = this.#session;
    const { question } = session;
    this.#parts = [];
    if (session.isOwn(id)) return [h("section", { class: "muted" }, "This is your own comment, so others rate it.")];
    const note = savingNote(session);
    const stars = starControl(session, note, { comment_id: id });
    const forecast = question?.state === "open" && forecastControl(session, question, note, id);
    this.#parts = forecast ? [note, stars, forecast] : [note, stars];
    return [
      h("section", {}, stars.element),
      forecast &&
        h(
          "section",
          {},
          h("h3", {}, "Your forecast, having read this"),
          h("p", { class: "question" }, question.title),
          forecast.element,
        ),
      note.element,
    ];
  }

  #place() {
    const open = this.#open;
    if (!open) return;
    const badge = open.badge.getBoundingClientRect();
    const body = this.#session.present.get(open.id)?.body.getBoundingClientRect() ?? badge;
    if (Math.max(badge.bottom, body.bottom) < 0 || Math.min(badge.top, body.top) > innerHeight) return this.close();
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    if (!open.offset) {
      const { left, top } = spotFor(badge, body, width, height, this.#freeWidth());
      open.offset = { x: left - badge.left, y: top + open.controls.offsetTop - badge.top };
    }
    // The controls keep their place under the pointer while the scores above them grow.
    style.top = `${within(badge.top + open.offset.y - open.controls.offsetTop, innerHeight - height)}px`;
    style.left = `${within(badge.left + open.offset.x, innerWidth - width - 2 * MARGIN)}px`;
  }

  /** @param {Event} event */
  #onPointer(event) {
    if (!event.composedPath().some(isOurs)) this.close();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    // The card is at the end of the document, so tabbing out of it leads back to its badge.
    const edge = event.shiftKey ? event.target === this.element : event.target === this.element.lastChild;
    if (event.key !== "Escape" && !(event.key === "Tab" && edge)) return;
    event.preventDefault();
    this.close();
  }
}
