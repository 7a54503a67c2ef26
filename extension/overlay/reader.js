/** Everything that the reader sees and does on one thread. Leaving it undoes all of it. */

import { Dimming } from "./page/dimming.js";
import { Dwelling } from "./page/dwelling.js";
import { nextFrame } from "./page/pacing.js";
import { Sorting } from "./page/sorting.js";
import { themeAround, watchTheme } from "./page/theme.js";
import { ranked, weakComments } from "./ranking.js";
import { Badges } from "./views/badges.js";
import { Card } from "./views/card.js";
import { Panel } from "./views/panel.js";
import { createShadow } from "./views/shadow.js";
import { Tips } from "./views/tips.js";

/** @import { ScoreName, Transport } from "../api/types.js" */
/** @import { Comment } from "../sites/types.js" */
/** @import { Session } from "./session.js" */

const STEP_KEYS = new Map([
  ["KeyJ", 1],
  ["KeyK", -1],
]);

/** @param {Event} event */
function isTyping(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
}

export class Reader {
  threshold = 0;
  /** @type {ScoreName | null} */
  sortedBy = null;
  /** @type {string | null} The comment last jumped to. */
  current = null;
  /** @type {Set<Comment>} */
  weak = new Set();

  #document;
  #staying = new AbortController();
  #shadow;
  #badges;
  #card;
  #panel;
  #dimming = new Dimming();
  #sorting = new Sorting();
  #dwelling;
  /** @type {Map<string, number>} Fixed when sorting is chosen, so that rating a comment does not move it. */
  #sortValues = new Map();

  /**
   * @param {Document} document
   * @param {Session} session
   * @param {{transport: Transport, update: () => void, stop: () => void}} overlay
   */
  constructor(document, session, overlay) {
    const { signal } = this.#staying;
    this.#document = document;
    this.session = session;
    this.overlay = overlay;
    this.#badges = new Badges(document, session, (id, button) => this.#card.toggle(id, button));
    this.#card = new Card(session, signal, () => this.#panel.freeWidth);
    this.tips = new Tips(session);
    this.#panel = new Panel(this);
    this.#shadow = createShadow(document, "panel");
    this.#shadow.root.append(this.#panel.element, this.#card.element, this.tips.element);
    this.#dwelling = new Dwelling(
      document,
      () => this.tips.element.open,
      (ids) => {
        session.record({ type: "reading", comment_ids: ids });
      },
    );

    watchTheme(document, signal, overlay.update);
    document.addEventListener("keydown", (event) => isTyping(event) || this.#onKey(event), { signal });
    this.#shadow.root.addEventListener("keydown", (event) => this.#onKey(/** @type {KeyboardEvent} */ (event)));
    // The question may have been resolved, or the model retrained, while the reader was in another tab.
    document.addEventListener("visibilitychange", () => document.hidden || session.sync(), { signal });
  }

  async draw() {
    const { session, sortedBy } = this;
    const { signal } = this.#staying;
    const { host } = this.#shadow;
    const comments = [...session.present.values()];
    const theme = themeAround(comments[0]?.body ?? this.#document.body);
    host.dataset.theme = theme;
    // Outside the body, it disturbs no layout and outlives in-page navigation.
    const arriving = !host.isConnected;
    if (arriving) this.#document.documentElement.append(host);

    this.weak = weakComments(session, this.threshold);
    const counts = (/** @type {Comment} */ comment) => !this.weak.has(comment) && !session.isOwn(comment.id);
    this.#dwelling.watch(session.isForecasting ? comments.filter(counts) : []);
    this.#panel.draw();
    this.#card.draw();
    this.tips.draw();
    if (arriving) await nextFrame();
    await this.#badges.draw(theme, signal);
    await this.#dimming.apply(session.thread.roots, this.weak, signal);
    await this.#sorting.apply(comments, sortedBy && ((id) => this.#sortValue(id, sortedBy)), signal);
  }

  /** @param {{threshold?: number, sortedBy?: ScoreName | null}} choices */
  choose(choices) {
    if ("sortedBy" in choices) this.#sortValues.clear();
    Object.assign(this, choices);
    this.overlay.update();
  }

  /** Best first, leaving out what the site has folded away. */
  best() {
    return ranked(this.session).filter(({ comment }) => comment.body.checkVisibility());
  }

  /** @param {number} by 1 for the next best comment, -1 for the previous. */
  step(by) {
    const best = this.best();
    const place = best.findIndex(({ comment }) => comment.id === this.current);
    const next = best[Math.max(0, Math.min(best.length - 1, place + by))];
    if (next) this.jumpTo(next.comment.id);
  }

  /** @param {string} id */
  jumpTo(id) {
    const comment = this.session.present.get(id);
    if (!comment) return;
    this.current = id;
    this.#card.close();
    this.#badges.reveal(comment);
    this.overlay.update();
  }

  /** Nothing more is sent from here on, though a long thread takes some frames to be put back. */
  async leave() {
    this.#staying.abort();
    this.session.end();
    this.#dwelling.watch([]);
    this.#shadow.host.remove();
    await this.#badges.remove();
    await this.#dimming.restore();
    await this.#sorting.restore();
  }

  /**
   * @param {string} id
   * @param {ScoreName} name
   */
  #sortValue(id, name) {
    const value = this.#sortValues.get(id) ?? this.session.score(id)?.[name] ?? null;
    if (value !== null) this.#sortValues.set(id, value);
    return value;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const by = STEP_KEYS.get(event.code);
    if (!by || !event.isTrusted || !event.altKey || event.ctrlKey || event.metaKey || this.tips.element.open) return;
    event.preventDefault();
    this.step(by);
  }
}
