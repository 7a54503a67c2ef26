/** The words for scores and states, wherever they are shown. */

/** @import { Observed, ScoreName } from "../api/types.js" */
/** @import { Session, State } from "./session.js" */

export const NO_EVIDENCE = "not enough evidence yet";

/** @param {number} share */
export const percent = (share) =>
  `${share > 0 && share < 0.01 ? Number((100 * share).toPrecision(1)) : Math.round(100 * share)}%`;

/** @param {number} stars */
const outOfFive = (stars) => `${stars.toFixed(1)} of 5`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} text
 * @param {number} length
 */
export function excerpt(text, length) {
  const own = text.replace(/^>.*$/gm, "").trim() || text;
  const line = own
    .slice(0, 4 * length)
    .replace(/https?:\/\/([^\s/)]+)[^\s)]*/g, "$1")
    .replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length).replace(/ \S*$/, "").toWellFormed()}…` : line;
}

/** @type {Record<ScoreName, {label: string, show: (value: number) => string}>} */
export const SCORES = {
  quality: { label: "Quality", show: (value) => `${Math.round(value)}` },
  popularity: { label: "Popularity", show: (value) => `${percent(value)} of votes in favour` },
  engagement: { label: "Engagement", show: (value) => `${percent(value)} of the thread’s votes` },
  editor_pick: { label: "Editor’s pick", show: (value) => `${percent(value)} chance` },
  rating: { label: "Rating", show: outOfFive },
  influence: { label: "Influence", show: (value) => `${percent(value)} of readers update` },
  benefit: { label: "Benefit", show: (value) => `${percent(value)} of updates improve` },
};

export const SCORE_NAMES = /** @type {ScoreName[]} */ (Object.keys(SCORES));

/** @type {Record<string, {label: string, meaning: string}>} The first that applies is the one on the badge. */
export const FLAGS = {
  misleading: {
    label: "⚠\uFE0E Misled readers",
    meaning: "It persuaded readers, and moved them away from the outcome. A sound argument can do that too.",
  },
  hidden_gem: { label: "◆ Hidden gem", meaning: "It came late, and has more votes than its place would bring." },
  not_english: { label: "Not English", meaning: "The models know only English, so only votes and ratings count here." },
  copy: { label: "Near-copy", meaning: "It repeats an earlier comment." },
  unscorable: { label: "No text to score", meaning: "It has no words of its own." },
};

/** @param {string[]} flags */
export const knownFlags = (flags) => Object.keys(FLAGS).filter((flag) => flags.includes(flag));

/**
 * @param {Observed | null} observed
 * @returns {{label: string, value: string, sample: string}[]}
 */
export function observations(observed) {
  if (!observed) return [];
  const { rating, raters, influence, readers, benefit, updates, proxy } = observed;
  const mark = proxy ? " (proxy)" : "";
  return [
    rating === null ? [] : { label: "Rating", value: outOfFive(rating), sample: counted(raters, "rating") },
    influence === null
      ? []
      : {
          label: `Influence${mark}`,
          value: `${percent(influence)} then updated`,
          sample: counted(readers, proxy ? "forecaster" : "reader"),
        },
    benefit === null
      ? []
      : {
          label: `Benefit${mark}`,
          value: `${percent(benefit)} moved towards the outcome`,
          sample: counted(updates, "update"),
        },
  ].flat();
}

/** @type {Record<Exclude<State, "ready">, string>} */
const STATES = {
  scoring: "Scoring…",
  stalled: "Scoring is held up",
  unpaired: "Not paired",
  unreachable: "Server down",
  busy: "Server busy",
  missing: "Not scored",
  refused: "Not scored",
};

/** @param {Session} session */
export const stateOf = ({ state, present }) => (state === "ready" ? counted(present.size, "comment") : STATES[state]);
