//# allFunctionsCalledOnLoad
/** Reads who wrote an entry, when, and with how many votes, from the parts around its body. */

import { plainText } from "../text.js";
import { count, isoTime } from "../values.js";
import { JOB } from "./looks.js";
import { isWithin } from "./outline.js";
import { OTHER_DATE, POST_ID } from "./signs.js";
import { STAMPS } from "./survey.js";

/** @import { Entry } from "./records.js" */
/** @import { Part } from "./outline.js" */
/** @import { Survey } from "./survey.js" */

const ID_ATTRIBUTE = /^(?:id|name|data-(?:comment-?|post-?|p)?id)$/;
const LONGEST_ID = 120;
const HOLDS_A_LINE = new Set(["div", "p", "td", "th", "li", "dt", "dd", "header", "footer", "h3", "h4", "h5"]);
const MOST_DATES = 6;
const LONGEST_LABEL = 60;
const LONGEST_COUNT = 16;

/** @param {Part} part */
const jobsAround = (part) => part.look.jobs | (part.parent?.look.jobs ?? 0);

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
  const named = parts.filter(
    (part) => survey.authors.has(part) && survey.length(part) > 1 && !(part.look.jobs & JOB.avatar),
  );
  // The innermost of the first, which leaves out "by" and "says".
  let first = named[0];
  for (const part of named) if (isWithin(part, first)) first = part;
  const link = first && parts.find((part) => part.link === part && isWithin(part, first) && survey.length(part) > 1);
  return link ?? first;
}

/**
 * @param {Survey} survey
 * @param {Part[]} parts
 */
function datePart(survey, parts) {
  /** @param {Part | null} part */
  const label = (part) => (part && survey.length(part) < LONGEST_LABEL ? plainText(part.element) : "");
  /** @param {Part} part */
  function likelihood(part) {
    const context = label(part.parent) || label(part);
    const isOther = OTHER_DATE.test(context) || jobsAround(part) & JOB.otherDate;
    const isExact = part.look.jobs & JOB.dated || /\d:\d\d/.test(context);
    return (isExact ? 2 : 0) + (part.link ? 1 : 0) - (isOther ? 4 : 0);
  }
  const dates = parts.filter((part) => survey.dates.has(part)).slice(0, MOST_DATES);
  const likelihoods = dates.length > 1 ? dates.map(likelihood) : [0];
  return dates.at(likelihoods.indexOf(Math.max(...likelihoods)));
}

/**
 * @param {Survey} survey
 * @param {Part} date
 */
function timeOf(survey, date) {
  const holders = date.parent && survey.length(date.parent) < LONGEST_LABEL ? [date, date.parent] : [date];
  const exact = holders.flatMap(({ element }) => STAMPS.map((name) => element.getAttribute(name)));
  for (const text of [...exact, ...holders.toReversed().map(({ element }) => plainText(element))]) {
    const time = isoTime(text);
    if (time) return time;
  }
  return null;
}

/**
 * @param {Survey} survey
 * @param {Part[]} parts
 * @param {number} job
 */
function votesOf(survey, parts, job) {
  for (const part of parts) {
    // A member's lifetime total stands beside each of their posts.
    if (!(part.look.jobs & job) || jobsAround(part) & JOB.person || survey.length(part) > LONGEST_COUNT) continue;
    const votes = count(part.element.getAttribute("content") ?? plainText(part.element));
    if (votes !== null) return votes;
  }
  return null;
}

/**
 * Where a badge can stand beside a name or date: outside any link, and outside a date that scripts may rewrite.
 * @param {Part | undefined} mark
 */
function bylineAround(mark) {
  const holder = mark?.link ?? mark;
  return holder && HOLDS_A_LINE.has(holder.look.tag) ? holder : holder?.parent;
}

/**
 * The ids that the page itself gives the entry. The innermost come first: they stay when replies arrive around it.
 * @param {Survey} survey
 * @param {Entry} entry
 * @param {Part | null} subtree The element around the entry and its replies.
 */
export function idsOf(survey, { body, top, index }, subtree) {
  const holders = [body];
  for (let part = body; part !== (subtree ?? top) && part.parent; part = part.parent) holders.push(part.parent);
  const anchors = survey.parts.slice(index, body.index).filter(({ look, link }) => look.tag === "a" && !link);
  const ids = [];
  for (const { element } of [...holders, ...anchors]) {
    for (const name of element.getAttributeNames()) {
      const id = ID_ATTRIBUTE.test(name) ? (element.getAttribute(name) ?? "") : "";
      if (id && id.length <= LONGEST_ID && (name.startsWith("data-") || POST_ID.test(id))) ids.push(id);
    }
  }
  return ids;
}

/**
 * @param {Survey} survey
 * @param {Entry} entry
 */
export function detailsOf(survey, entry) {
  const { around, inside } = partsOf(survey, entry);
  const author = authorPart(survey, around) ?? authorPart(survey, inside.slice(1));
  const date = datePart(survey, around) ?? datePart(survey, inside.slice(1));
  // Where nothing separates the byline from the text, it is cut out of the body.
  const notProse = inside.filter(
    (part) =>
      part.look.jobs & JOB.signature ||
      part === author ||
      part === date ||
      (part.link && survey.controls.has(part) && survey.template.has(part)),
  );
  return {
    author: entry.top.element.dataset.author ?? (author ? plainText(author.element) : null),
    time: date ? timeOf(survey, date) : null,
    likes: votesOf(survey, around, JOB.likes),
    score: votesOf(survey, around, JOB.votes),
    badgeAnchor: (bylineAround(date ?? author) ?? entry.body).element,
    keepsNewlines: entry.body.look.tag === "pre",
    omit: new Set(notProse.map(({ element }) => element)),
    quote: new Set(
      inside
        .filter(({ look, parent }) => look.jobs & ~(parent?.within ?? 0) & JOB.quotation)
        .map(({ element }) => element),
    ),
  };
}
