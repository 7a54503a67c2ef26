/** The reader's forecast on an open question: given in the panel, or updated from a comment. */

import { button, form, h, say } from "./elements.js";
import { describeForecast, probabilityControl, sameForecast } from "./probabilities.js";

/** @import { Question } from "../../api/types.js" */
/** @import { Session } from "../session.js" */
/** @import { SavingNote } from "./saving.js" */

const NUDGES = [-10, -5, 5, 10];

/**
 * @param {Session} session
 * @param {Question} question
 * @param {SavingNote} note
 * @param {string} [commentId] The comment that an update is credited to.
 */
export function forecastControl(session, question, note, commentId) {
  const control = probabilityControl(question);
  /** @type {number[] | null | undefined} */
  let shown;

  /** @param {number[]} probabilities */
  function save(probabilities) {
    if (sameForecast(probabilities, session.myForecast)) return say(note.element, "That is your forecast already.");
    const done = `Forecast saved: ${describeForecast(question, probabilities)}.`;
    return note.save({ type: "forecast", probabilities, comment_id: commentId }, done);
  }

  /** @param {number} points */
  function nudge(points) {
    const yes = Math.min(1000, Math.max(0, Math.round(1000 * (session.myForecast?.[1] ?? 0.5)) + 10 * points));
    save([(1000 - yes) / 1000, yes / 1000]);
  }

  const nudges = h(
    "span",
    { class: "nudges" },
    ...NUDGES.map((points) => {
      const label = `${points < 0 ? "−" : "+"}${Math.abs(points)}`;
      return button(label, () => nudge(points), { "aria-label": `${label} points, and save` });
    }),
  );
  const submit = h("button", { type: "submit", class: "primary" });
  const element = form(() => save(control.read()), control.element, h("div", { class: "actions" }, nudges, submit));

  function draw() {
    const mine = session.myForecast;
    // A reply that repeats the forecast must not wipe what the reader is typing.
    if (shown === undefined || (mine ? !sameForecast(mine, shown) : shown)) control.show((shown = mine));
    nudges.hidden = !mine || question.options !== null;
    say(submit, mine ? "Update" : "Save forecast");
  }

  draw();
  return { element, draw };
}
