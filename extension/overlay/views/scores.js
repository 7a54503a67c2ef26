/** A comment's scores, with what a model predicts kept apart from what readers did. */

import { FLAGS, NO_EVIDENCE, SCORES, SCORE_NAMES, knownFlags, observations } from "../wording.js";
import { qualityChip } from "./badges.js";
import { h } from "./elements.js";

/** @import { Score } from "../../api/types.js" */

/**
 * @param {string} label
 * @param {string} value
 * @param {string} [detail]
 */
const row = (label, value, detail) =>
  h("div", {}, h("dt", {}, label), h("dd", {}, value, detail ? h("small", {}, detail) : null));

/** @param {Score} score */
function verdict({ quality, reasons }) {
  const rank = quality === null ? null : Math.min(Math.max(Math.round(quality), 1), 99);
  return h(
    "div",
    { class: "verdict" },
    qualityChip(quality),
    h(
      "div",
      {},
      h("h2", {}, rank === null ? `Quality: ${NO_EVIDENCE}` : `Likely better than ${rank}% of comments`),
      h(
        "ul",
        { class: "reasons", "aria-label": "Reasons" },
        ...(reasons.quality ?? []).map((reason) => h("li", {}, reason)),
      ),
    ),
  );
}

/**
 * @param {Score} score
 * @param {string | null} model
 */
function predicted(score, model) {
  const names = SCORE_NAMES.filter((name) => name !== "quality");
  const unknown = names.filter((name) => score[name] === null).map((name) => SCORES[name].label);
  const rows = names.flatMap((name) => {
    const value = score[name];
    return value === null ? [] : row(SCORES[name].label, SCORES[name].show(value), score.reasons[name]?.join(", "));
  });
  return h(
    "section",
    { "aria-label": "Predicted" },
    h("h3", {}, "Predicted", h("small", {}, `model ${model}`)),
    rows.length > 0 && h("dl", {}, ...rows),
    unknown.length > 0 && h("p", { class: "muted" }, `${unknown.join(", ")}: ${NO_EVIDENCE}.`),
  );
}

/** @param {Score} score */
function observed({ observed }) {
  const rows = observations(observed).map(({ label, value, sample }) => row(label, value, `from ${sample}`));
  return h(
    "section",
    { "aria-label": "Observed" },
    h("h3", {}, "Observed"),
    rows.length ? h("dl", {}, ...rows) : h("p", { class: "muted" }, "No ratings or forecast updates yet."),
    observed?.proxy && h("p", { class: "muted" }, "Proxy: from forecasts made after it was posted, read or not."),
  );
}

/**
 * @param {Score} score
 * @param {string | null} model
 */
export const scoreDetails = (score, model) => [
  verdict(score),
  ...knownFlags(score.flags).map((flag) =>
    h("p", { class: `flag ${flag}` }, h("strong", {}, `${FLAGS[flag].label}. `), FLAGS[flag].meaning),
  ),
  predicted(score, model),
  observed(score),
];
