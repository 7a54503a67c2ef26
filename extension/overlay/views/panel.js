/** The corner button, and the panel that it opens: the best comments, dimming, sorting and the forecast. */

import { siblingsOf } from "../page/sorting.js";
import { FLAGS, NO_EVIDENCE, SCORES, SCORE_NAMES, counted, excerpt, knownFlags, stateOf } from "../wording.js";
import { qualityChip } from "./badges.js";
import { button, h, redraw, say } from "./elements.js";
import { questionSection } from "./question.js";

/** @import { ScoreName } from "../../api/types.js" */
/** @import { Reader } from "../reader.js" */

const BEST_SHOWN = 5;
const EXCERPT_LENGTH = 110;

/** @param {Reader} reader */
function bestList(reader) {
  const list = h("ol", { class: "best" });
  const place = h("span", { class: "muted", role: "status" });
  const element = h(
    "section",
    {},
    h("h3", {}, "Best comments"),
    list,
    h(
      "div",
      { class: "actions" },
      place,
      button("Previous", () => reader.step(-1), { title: "Alt+K", "aria-keyshortcuts": "Alt+K" }),
      button("Next best", () => reader.step(1), { title: "Alt+J", "aria-keyshortcuts": "Alt+J" }),
    ),
  );

  /** @param {{id: string, quality: number, text: string, flag?: string}} item */
  const entry = ({ id, quality, text, flag }) =>
    h(
      "button",
      { type: "button", click: () => reader.jumpTo(id) },
      qualityChip(quality),
      h("span", { class: "excerpt" }, flag && h("strong", { class: flag }, `${FLAGS[flag].label} `), text),
    );

  function draw() {
    const best = reader.best();
    // On a short thread, the best five would be all of it.
    const items = best
      .slice(0, Math.min(BEST_SHOWN, Math.ceil(best.length / 3)))
      .map(({ comment: { id, text }, quality }) => {
        const [flag] = knownFlags(reader.session.score(id)?.flags ?? []);
        return { id, quality, text: excerpt(text, EXCERPT_LENGTH), flag };
      });
    redraw(list, items, () => items.map((item) => h("li", {}, entry(item))));
    const current = best.findIndex(({ comment }) => comment.id === reader.current);
    [...list.children].forEach((item, index) => (item.ariaCurrent = index === current ? "true" : null));
    say(place, current < 0 ? "Keys: Alt+J, Alt+K" : `${current + 1} of ${best.length}`);
    element.hidden = !best.length;
  }

  return { element, draw };
}

/** @param {Reader} reader */
function viewControls(reader) {
  const { session } = reader;
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 95,
    step: 5,
    value: 0,
    input: () => reader.choose({ threshold: Number(slider.value) }),
  });
  const dimmed = h("span", { class: "muted", "aria-hidden": "true" });
  const order = h("select", {
    change: () => reader.choose({ sortedBy: /** @type {ScoreName} */ (order.value) || null }),
  });
  const unsortable = h("p", { class: "muted" }, "This page’s comments cannot be reordered.");
  const reset = button(
    "Reset",
    () => {
      slider.value = "0";
      order.value = "";
      slider.focus();
      reader.choose({ threshold: 0, sortedBy: null });
    },
    { class: "link" },
  );
  const element = h(
    "section",
    {},
    h("div", { class: "heading" }, h("h3", {}, "View"), reset),
    h("label", {}, h("span", { class: "heading" }, "Dim weak comments", dimmed), slider),
    h("label", { class: "heading" }, "Sort by", order),
    unsortable,
  );

  function draw() {
    const comments = [...session.present.values()];
    const known = SCORE_NAMES.filter((name) => comments.some(({ id }) => session.score(id)?.[name] != null));
    const option = (/** @type {ScoreName} */ name) => {
      const disabled = !known.includes(name);
      const label = SCORES[name].label + (disabled ? ` (${NO_EVIDENCE})` : "");
      return h("option", { value: name, disabled, selected: name === reader.sortedBy }, label);
    };
    redraw(order, known, () => [h("option", { value: "" }, "The site’s order"), ...SCORE_NAMES.map(option)]);
    order.disabled = !siblingsOf(comments, () => null).size;
    unsortable.hidden = !order.disabled;
    slider.ariaValueText = reader.threshold
      ? `below ${reader.threshold}: ${counted(reader.weak.size, "comment")}`
      : "off";
    say(dimmed, slider.ariaValueText);
    reset.hidden = !reader.threshold && !reader.sortedBy;
    element.hidden = !known.length;
  }

  return { element, draw };
}

/** @param {Reader} reader */
function trouble({ session, overlay: { transport } }) {
  const element = h("div", { class: "trouble" });
  const { openPage } = transport;

  function cure() {
    if (session.state !== "unpaired") return button("Try again", () => session.sync());
    return openPage && button("Pair with a server", () => openPage("settings"), { class: "primary" });
  }

  function draw() {
    element.hidden = !session.problem;
    redraw(element, [session.state, session.problem], () => [h("p", {}, session.problem), cure()]);
  }

  return { element, draw };
}

export class Panel {
  #session;
  #parts;
  #body;
  #launcher;
  /** @type {HTMLDetailsElement} */
  #forecasting;
  #status = h("span", { "aria-live": "polite" });

  /** @param {Reader} reader */
  constructor(reader) {
    const { session, overlay } = reader;
    const { openPage, turnOff = overlay.stop } = overlay.transport;
    const question = questionSection(session, () => reader.tips.open());
    const parts = [trouble(reader), bestList(reader), viewControls(reader)];
    this.#session = session;
    this.#parts = [...parts, question];
    this.#forecasting = h(
      "details",
      { toggle: () => this.#forecasting.scrollIntoView({ block: "nearest" }) },
      h("summary", {}, "Forecast"),
      question.element,
    );
    this.#body = h(
      "div",
      { class: "surface panel stack", id: "panel", hidden: true },
      ...parts.map((part) => part.element),
      this.#forecasting,
      h(
        "footer",
        {},
        openPage && button("Your record", () => openPage("record"), { class: "link" }),
        openPage && button("Settings", () => openPage("settings"), { class: "link" }),
        button("Turn off here", () => turnOff(), { class: "link" }),
      ),
    );
    this.#launcher = h(
      "button",
      {
        type: "button",
        class: "surface launcher",
        "aria-controls": "panel",
        "aria-expanded": "false",
        click: () => this.#toggle(),
      },
      h("strong", {}, "Readworthy"),
      this.#status,
    );
    this.element = h(
      "aside",
      { class: "dock", popover: "manual", "aria-label": "Readworthy", keydown: (event) => this.#onKey(event) },
      this.#launcher,
      this.#body,
    );
    // A frame is as tall as its comments, so its bottom corner is far out of sight.
    this.element.classList.toggle("framed", window !== window.top);
  }

  draw() {
    const session = this.#session;
    if (!this.element.matches(":popover-open")) this.element.showPopover();
    say(this.#status, stateOf(session));
    this.#launcher.classList.toggle("troubled", Boolean(session.problem));
    if (this.#body.hidden) return;
    this.#forecasting.hidden = !session.question && !session.model;
    for (const part of this.#parts) part.draw();
  }

  /** The width of the window to the left of the panel. */
  get freeWidth() {
    return this.#body.hidden ? innerWidth : this.#body.getBoundingClientRect().left;
  }

  #toggle() {
    const opening = Boolean(this.#body.hidden);
    this.#body.hidden = !opening;
    this.#launcher.ariaExpanded = String(opening);
    this.#forecasting.open ||= this.#session.question !== null;
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey({ key }) {
    if (key !== "Escape" || this.#body.hidden) return;
    this.#toggle();
    this.#launcher.focus();
  }
}
