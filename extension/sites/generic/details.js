/** Reads who wrote an entry, when, and with how many votes, from the parts around its body. */

import { plainText } from "../text.js";
import { count, isoTime } from "../values.js";
import { LIKES, OTHER_DATE, POST_ID, VOTES } from "./signs.js";

/** @import { Entry } from "./records.js" */
/** @import { Part, Survey } from "./survey.js" */

const ID_ATTRIBUTES = ["data-comment-id", "data-post-id", "data-pid", "data-id", "id", "name"];
const LONGEST_LABEL = 60;

/**
 * @param {Part} part
 * @param {Part} ancestor
 */
export const isWithin = (part, ancestor) => part.index >= ancestor.index && part.index < ancestor.end;

/**
 * The parts of an entry outside its body, and inside.
 * @param {Survey} survey
 * @param {Entry} entry
 */
function partsOf(survey, { index, end, body }) {
  const all = survey.parts.slice(index, end);
  return { around: all.filter((part) => !isWithin(part, body)), inside: survey.parts.slice(body.index, body.end) };
}

/**
 * @param {Survey} survey
 * @param {Part[]} parts
 */
function authorPart(survey, parts) {
  const named = parts.filter((part) => survey.is("authors", part) && survey.length(part) > 1 && !part.look.avatar);
  // The innermost of the first, which leaves out "by" and "says".
  let first = named[0];
  for (const part of named) if (isWithin(part, first)) first = part;
  return first;
}

/**
 * @param {Survey} survey
 * @param {Part[]} parts
 */
function datePart(survey, parts) {
  /** @param {Part | null} part */
  const label = (part) =>
    part && survey.length(part) < LONGEST_LABEL ? `${part.look.words} ${plainText(part.element)}` : "";
  const dates = parts.filter((part) => survey.is("dates", part));
  const posted = dates.filter((part) => !OTHER_DATE.test(label(part) + label(part.parent)));
  return posted.find(({ look, link }) => link || look.tag === "time") ?? posted[0] ?? dates[0];
}

/**
 * @param {Survey} survey
 * @param {Part} date
 */
function timeOf(survey, date) {
  const holders = date.parent && survey.length(date.parent) < LONGEST_LABEL ? [date, date.parent] : [date];
  const exact = holders.flatMap(({ element }) =>
    ["datetime", "data-time", "data-timestamp", "title"].map((name) => element.getAttribute(name)),
  );
  for (const text of [...exact, ...holders.toReversed().map(({ element }) => plainText(element))]) {
    const time = isoTime(text);
    if (time) return time;
  }
  return null;
}

/**
 * @param {Survey} survey
 * @param {Part[]} parts
 * @param {RegExp} naming
 */
function votesOf(survey, parts, naming) {
  for (const part of parts) {
    const { words } = part.look;
    if (!words || survey.length(part) > 16 || !naming.test(words)) continue;
    // A member's lifetime total stands beside each of their posts.
    if (/user|author|member/.test(words + part.parent?.look.words)) continue;
    const votes = count(part.element.getAttribute("content") ?? plainText(part.element));
    if (votes !== null) return votes;
  }
  return null;
}

/**
 * The ids that the page itself gives the entry, the likeliest first.
 * @param {Entry} entry
 * @param {Part[]} around
 */
function idsOf({ body }, around) {
  const enclosing = around.filter((part) => isWithin(body, part));
  const anchors = around.filter(({ look, link, index }) => look.tag === "a" && !link && index < body.index);
  return [...enclosing, body, ...anchors]
    .flatMap(({ element }) =>
      element.hasAttributes() ? ID_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "") : [],
    )
    .filter((id) => id && id.length <= 64 && POST_ID.test(id));
}

/**
 * @param {Survey} survey
 * @param {Entry} entry
 */
export function detailsOf(survey, entry) {
  const { around, inside } = partsOf(survey, entry);
  const author = authorPart(survey, around) ?? authorPart(survey, inside.slice(1));
  const date = datePart(survey, around) ?? datePart(survey, inside.slice(1));
  const byline = date ?? author;
  // Where nothing separates the byline from the text, it is cut out of the body.
  const notProse = inside.filter(
    (part) =>
      part.look.signature ||
      part === author ||
      part === date ||
      (part.link && survey.is("controls", part) && survey.is("template", part)),
  );
  return {
    ids: idsOf(entry, around),
    author: author ? plainText(author.element) : null,
    time: date ? timeOf(survey, date) : null,
    likes: votesOf(survey, around, LIKES),
    score: votesOf(survey, around, VOTES),
    badgeAnchor: ((byline?.link ?? byline)?.parent ?? entry.body).element,
    omit: new Set(notProse.map(({ element }) => element)),
    quote: new Set(
      inside.filter(({ look, parent }) => look.quotation && !parent?.quoted).map(({ element }) => element),
    ),
  };
}
