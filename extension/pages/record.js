/** A forecaster's Brier score and calibration, and the comments that helped or misled them. */

import { Failure } from "../api/failure.js";
import { flush } from "../background/outbox.js";
import { pairedServer } from "../background/pairing.js";
import { fill, h } from "../overlay/views/elements.js";
import { counted, percent } from "../overlay/wording.js";
import { calibrationChart } from "./calibration.js";
import { main, section, trouble } from "./frame.js";

/** @import { ForecasterRecord, Mover } from "../api/types.js" */

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
const table = (headings, rows) =>
  h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))),
  );

/**
 * Addresses come from other readers' pages and from imports, so only web links are followed.
 * @param {{title: string, url: string | null}} thread
 */
function linkTo({ title, url }) {
  const name = title || "Untitled thread";
  return url && /^https?:\/\//.test(url) ? h("a", { href: url, rel: "noreferrer" }, name) : name;
}

/** @param {ForecasterRecord} record */
function brierSection({ brier, resolved, questions }) {
  const next = questions.length
    ? "None of your questions has been resolved yet. Your score appears when one is."
    : "No forecasts yet. On a thread, open the Readworthy panel in the corner and choose Forecast.";
  if (brier === null) return section("Brier score", h("p", {}, next));
  return section(
    "Brier score",
    h("p", {}, h("strong", { class: "figure" }, brier.toFixed(3)), ` over ${counted(resolved, "resolved question")}`),
    h(
      "p",
      { class: "muted" },
      "Your squared error, from 0 (perfect) to 1. Always saying 50% to yes or no scores 0.25.",
    ),
  );
}

/** @param {ForecasterRecord["calibration"]} bins */
function calibrationSection(bins) {
  const rows = bins.map(({ forecast, observed, count }) => [percent(forecast), percent(observed), `${count}`]);
  return section(
    "Calibration",
    h("p", { class: "muted" }, "On the diagonal, things happen as often as you say. A few forecasts prove little."),
    h("div", { class: "columns" }, calibrationChart(bins), table(["You said", "It happened", "Cases"], rows)),
  );
}

/**
 * @param {string} title
 * @param {string} direction
 * @param {Mover[]} movers
 */
function moverSection(title, direction, movers) {
  const item = (/** @type {Mover} */ mover) =>
    h(
      "li",
      { class: "stack" },
      mover.excerpt !== "" && h("blockquote", {}, mover.excerpt),
      h(
        "p",
        { class: "muted" },
        `Moved you ${direction} the outcome, by ${Math.abs(mover.change).toFixed(3)} in Brier score · `,
        linkTo(mover),
      ),
    );
  return section(
    title,
    movers.length ? h("ul", { class: "rows" }, ...movers.map(item)) : h("p", { class: "muted" }, "None so far."),
  );
}

/** @param {ForecasterRecord["questions"]} questions */
function questionSection(questions) {
  const rows = questions.map((question) => [
    linkTo(question),
    question.state,
    question.probabilities.map(percent).join(" / "),
    question.brier?.toFixed(3) ?? "–",
  ]);
  return section(
    "Questions",
    table(["Question", "State", "Your forecast", "Brier"], rows),
    h("p", { class: "muted" }, "Forecasts are no / yes, or in the order of the options."),
  );
}

try {
  fill(main, h("p", { role: "status" }, "Loading…"));
  await flush();
  const record = await (await pairedServer()).myRecord();
  const bins = record.calibration.filter(({ count }) => count);
  fill(
    main,
    brierSection(record),
    bins.length > 0 && calibrationSection(bins),
    record.resolved > 0 && moverSection("Comments that helped you", "towards", record.helped),
    record.resolved > 0 && moverSection("Comments that misled you", "away from", record.misled),
    record.questions.length > 0 && questionSection(record.questions),
  );
} catch (error) {
  fill(main, trouble(h("p", {}, Failure.from(error).message), h("a", { href: "settings.html" }, "Open settings")));
}
