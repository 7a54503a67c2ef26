/** Tips: comments in an order that the server draws, shown as bare text over a hidden page. */

import { Failure } from "../../api/failure.js";
import { readingMs } from "../page/dwelling.js";
import { counted } from "../wording.js";
import { button, fill, form, h } from "./elements.js";
import { describeForecast, probabilityControl, sameForecast } from "./probabilities.js";
import { savingNote } from "./saving.js";
import { starControl } from "./stars.js";

/** @import { Question } from "../../api/types.js" */
/** @import { Session } from "../session.js" */

/** @param {string} text */
const paragraphs = (text) =>
  text
    .split(/\n{2,}|(?<=^>.*)\n(?!>)/m)
    .map((part) => (part.startsWith(">") ? h("blockquote", {}, part.replace(/^> ?/gm, "")) : h("p", {}, part)));

export class Tips {
  #session;
  #note;
  #content = h("div", { class: "stack" });
  /** @type {ReturnType<typeof starControl> | undefined} */
  #stars;
  /** Ends the showing of the current tip. */
  #finish = () => {};
  #turn = 0;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#note = savingNote(session);
    this.element = h(
      "dialog",
      { class: "surface tips", "aria-label": "Tip", close: () => this.#finish() },
      h(
        "header",
        {},
        h("h2", {}, "Tip"),
        button("Done", () => this.element.close()),
      ),
      this.#content,
      this.#note.element,
    );
    this.element.classList.toggle("framed", window !== window.top);
  }

  open() {
    fill(this.#note.element);
    this.element.showModal();
    this.#next();
  }

  draw() {
    this.#stars?.draw();
    this.#note.draw();
  }

  async #next() {
    this.#finish();
    const turn = ++this.#turn;
    this.#tell("Drawing a comment…");
    try {
      const tip = await this.#session.drawTip();
      const { question } = this.#session;
      if (turn !== this.#turn || !this.element.open) return;
      if (tip && question) this.#show(tip, question);
      else this.#tell("You have seen every comment on this page.");
    } catch (error) {
      this.#tell(
        Failure.from(error).message,
        button("Try again", () => this.#next()),
      );
    }
  }

  /**
   * @param {string} message
   * @param {HTMLElement} [action]
   */
  #tell(message, action) {
    const paragraph = h("p", { tabindex: -1 }, message);
    fill(this.#content, paragraph, action && h("div", { class: "actions" }, action));
    paragraph.focus();
  }

  /**
   * @param {{tip: number, id: string, text: string, remaining: number}} drawn
   * @param {Question} question
   */
  #show({ tip, id, text, remaining }, question) {
    const session = this.#session;
    const shownAt = performance.now();
    let read = false;
    let saving = false;
    const noteReading = () => {
      if (!read) session.record({ type: "reading", comment_ids: [id], tip });
      read = true;
    };
    this.#finish = () => {
      if (performance.now() - shownAt >= readingMs(text)) noteReading();
      this.#finish = () => {};
    };

    const control = probabilityControl(question);
    control.show(session.myForecast);
    const answer = async () => {
      if (saving) return;
      saving = true;
      noteReading();
      const probabilities = control.read();
      const unmoved = sameForecast(probabilities, session.myForecast);
      const done = `Forecast saved: ${describeForecast(question, probabilities)}.`;
      if (unmoved) fill(this.#note.element);
      const accepted =
        unmoved || (await this.#note.save({ type: "forecast", probabilities, comment_id: id, tip }, done));
      saving = false;
      if (accepted && this.element.open) this.#next();
    };

    const comment = h("article", { class: "tip-text", tabindex: 0, "aria-label": "Comment" }, ...paragraphs(text));
    this.#stars = starControl(session, this.#note, { comment_id: id, tip });
    fill(
      this.#content,
      comment,
      this.#stars.element,
      form(
        answer,
        h("h3", {}, "Your forecast, having read this"),
        h("p", { class: "question" }, question.title),
        control.element,
        h(
          "div",
          { class: "actions" },
          h("span", { class: "muted" }, counted(remaining, "more tip")),
          button("Skip", () => this.#next()),
          h("button", { type: "submit", class: "primary" }, "Save and next"),
        ),
      ),
    );
    comment.focus();
  }
}
