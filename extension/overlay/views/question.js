/** The panel's forecasting part: attach a question, forecast it, ask for tips, see how it ended. */

import { Failure } from "../../api/failure.js";
import { LIMITS, clip } from "../../api/snapshot.js";
import { button, form, h, redraw, say } from "./elements.js";
import { forecastControl } from "./forecast.js";
import { describeForecast } from "./probabilities.js";
import { savingNote } from "./saving.js";

/** @import { Question } from "../../api/types.js" */
/** @import { Session } from "../session.js" */

/** @param {string} time */
const day = (time) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

/** @param {Question} question */
function standing(question) {
  const { state, closes, outcome, options } = question;
  if (state === "open") return closes ? `Open until ${day(closes)}.` : "Open.";
  if (state === "annulled") return "Annulled: it counts for nobody.";
  if (!outcome) return "Closed, and waiting for its outcome.";
  const winner = (options ?? ["No", "Yes"])[outcome.indexOf(1)];
  return `Resolved: ${winner ?? describeForecast(question, outcome)}.`;
}

/** @param {Session} session */
function attachForm(session) {
  const title = h("input", { type: "text", required: true, pattern: ".*\\S.*", maxlength: LIMITS.TITLE_CHARACTERS });
  const options = h("textarea", { rows: 2, placeholder: "Leave empty for yes or no" });
  const closes = h("input", { type: "date", required: true, max: "2200-12-31" });
  const problem = h("p", { class: "problem", role: "alert" });
  if (session.thread.title.endsWith("?")) title.value = session.thread.title;

  async function attach() {
    const lines = options.value.split("\n").map((line) => clip(line.trim(), LIMITS.NAME_CHARACTERS));
    const choices = [...new Set(lines.filter(Boolean))];
    const endOfDay = new Date(`${closes.value}T23:59:59`);
    if (choices.length === 1 || choices.length > LIMITS.QUESTION_OPTIONS) {
      return say(problem, `Give 2 to ${LIMITS.QUESTION_OPTIONS} different options, or none for yes or no.`);
    }
    if (endOfDay < new Date()) return say(problem, "That day has passed. Choose today or later.");
    const question = { title: title.value.trim(), text: "", closes: endOfDay.toISOString() };
    await session
      .attachQuestion({ ...question, options: choices.length ? choices : null })
      .catch((error) => say(problem, Failure.from(error).message));
  }

  return form(
    attach,
    h("p", { class: "muted" }, "Attach a question to find out which comments make you more accurate."),
    h("label", {}, "Question", title),
    h("label", {}, "Options, one a line", options),
    h("label", {}, "Closes on", closes),
    h("p", { class: "muted" }, "Your server’s other readers will see it, and only its admin can change it."),
    problem,
    h("div", { class: "actions" }, h("button", { type: "submit", class: "primary" }, "Attach question")),
  );
}

/**
 * @param {Session} session
 * @param {() => void} openTips
 */
export function questionSection(session, openTips) {
  const note = savingNote(session);
  const content = h("div", { class: "stack", tabindex: -1 });
  const tips = h(
    "div",
    { class: "tip-offer" },
    button("Read a tip", openTips),
    h("p", { class: "muted" }, "A random comment, without its author, votes or score."),
  );
  /** @type {ReturnType<typeof forecastControl> | null} */
  let forecast = null;

  /** @param {Question | null} question */
  function build(question) {
    forecast = question?.state === "open" ? forecastControl(session, question, note) : null;
    if (!question) return [attachForm(session)];
    const mine = !forecast && session.myForecast;
    return [
      h("p", { class: "question" }, question.title),
      h("p", { class: "muted" }, standing(question), mine && ` You said ${describeForecast(question, mine)}.`),
      forecast?.element,
    ];
  }

  function draw() {
    const { question } = session;
    const hadFocus = content.matches(":focus-within");
    const rebuilt = redraw(content, question && { ...question, my_forecast: null }, () => build(question));
    if (rebuilt && hadFocus) content.focus();
    forecast?.draw();
    note.draw();
    tips.hidden = !session.isForecasting;
  }

  return { element: h("div", { class: "stack" }, content, note.element, tips), draw };
}
