/** One badge on every comment. They are kept by comment id, since the page's nodes come, go and are reused. */

import { paced } from "../page/pacing.js";
import { FLAGS, counted, knownFlags, stateOf } from "../wording.js";
import { h, redraw } from "./elements.js";
import { createShadow } from "./shadow.js";

/** @import { Comment } from "../../sites/types.js" */
/** @import { Session } from "../session.js" */

const BADGES_PER_FRAME = 128;
const REMOVALS_PER_FRAME = 96;
const HIGH = 75;
const LOW = 40;
const HIGHLIGHT = { outline: "2px solid #14a394", outlineOffset: "4px", borderRadius: "2px" };
const HIGHLIGHT_MS = 1800;

/** @param {number | null} quality */
export function qualityChip(quality) {
  if (quality === null) return h("span", { class: "chip none" }, "–");
  const shown = Math.round(quality);
  return h("span", { class: `chip ${shown >= HIGH ? "high" : shown >= LOW ? "middle" : "low"}` }, `${shown}`);
}

export class Badges {
  /** @type {Map<string, {host: HTMLElement, button: HTMLButtonElement}>} */
  #badges = new Map();
  #document;
  #session;
  #onOpen;
  /** @type {Animation | undefined} */
  #highlight;

  /**
   * @param {Document} document
   * @param {Session} session
   * @param {(id: string, button: HTMLElement) => void} onOpen
   */
  constructor(document, session, onOpen) {
    this.#document = document;
    this.#session = session;
    this.#onOpen = onOpen;
  }

  /**
   * @param {string} theme
   * @param {AbortSignal} signal
   */
  draw(theme, signal) {
    return paced(this.#changes(theme), BADGES_PER_FRAME, signal);
  }

  /** @param {Comment} comment */
  reveal({ id, body }) {
    const button = this.#badges.get(id)?.button;
    (button?.checkVisibility() ? button : body).scrollIntoView({ block: "center", behavior: "instant" });
    button?.focus({ preventScroll: true });
    // An animation changes nothing in the page's markup.
    this.#highlight?.cancel();
    this.#highlight = body.animate([HIGHLIGHT, HIGHLIGHT], HIGHLIGHT_MS);
  }

  remove() {
    this.#highlight?.cancel();
    return paced(this.#removals(new Map()), REMOVALS_PER_FRAME);
  }

  /** @param {Map<string, Comment>} staying */
  *#removals(staying) {
    for (const [id, { host }] of this.#badges) {
      if (staying.has(id)) continue;
      this.#badges.delete(id);
      if (host.parentNode) yield host.remove();
    }
  }

  /** @param {string} theme */
  *#changes(theme) {
    /** @type {Map<string, Comment>} */
    const comments = this.#session.state === "unpaired" ? new Map() : this.#session.present;
    yield* this.#removals(comments);
    for (const { id, badgeAnchor } of comments.values()) {
      const { host, button } = this.#badges.get(id) ?? this.#create(id);
      const misplaced = host.parentNode !== badgeAnchor;
      const changed = this.#label(id, host, button);
      if (host.dataset.theme !== theme) host.dataset.theme = theme;
      if (misplaced) badgeAnchor.append(host);
      if (changed || misplaced) yield;
    }
  }

  /** @param {string} id */
  #create(id) {
    const { host, root } = createShadow(this.#document, "badge");
    /** @param {Event} event */
    const click = (event) => {
      // On some sites a click in the byline folds the comment or follows a link.
      event.preventDefault();
      event.stopPropagation();
      this.#onOpen(id, button);
    };
    const button = h("button", { type: "button", "aria-haspopup": "dialog", "aria-expanded": "false", click });
    root.append(button);
    this.#badges.set(id, { host, button });
    return { host, button };
  }

  /**
   * @param {string} id
   * @param {HTMLElement} host
   * @param {HTMLElement} button
   */
  #label(id, host, button) {
    const session = this.#session;
    const score = session.score(id);
    const state = score ? "scored" : session.state;
    const quality = score?.quality ?? null;
    const reasons = score?.reasons.quality ?? [];
    const [flag] = knownFlags(score?.flags ?? []);
    const stars = session.myRating(id);
    return redraw(button, [state, quality, reasons, flag, stars], () => {
      const note = flag ? FLAGS[flag].label : score ? reasons[0] : stateOf(session).toLowerCase();
      const whole = [
        quality !== null && `quality ${Math.round(quality)}`,
        note,
        ...reasons.filter((reason) => reason !== note),
        stars && `${counted(stars, "star")} from you`,
      ];
      host.dataset.state = state;
      button.title = `Readworthy: ${whole.filter(Boolean).join(", ")}`;
      return [
        qualityChip(quality),
        Boolean(note) && h("span", { class: `note ${flag ?? ""}` }, note),
        stars !== null && h("span", { class: "mine" }, `★ ${stars}`),
      ];
    });
  }
}
