//# allFunctionsCalledOnLoad
/** Picks, among a page's repeated elements, the set that looks most like the bodies of a thread's comments. */

import { plainText } from "../text.js";
import { JOB } from "./looks.js";
import { isWithin, kindOf, pair } from "./outline.js";
import { entriesOf } from "./records.js";

/** @import { Entry } from "./records.js" */
/** @import { Part } from "./outline.js" */
/** @import { Survey, Tally } from "./survey.js" */

const NEVER_A_BODY = new Set(
  "a b i u em strong code time label button h1 h2 h3 h4 h5 h6 ul ol table tbody tr".split(" "),
);
const PLACES = 6; // first children that are told apart by their position
const EDGE = 10; // elements at either end of a body, where a byline may be
const MOST_INSIDE = 4; // names, or dates, in a body that holds its own byline
const MOST_HEADLINES = 10; // around one comment
const SHORTEST_WITH_BYLINE = 25; // characters, as are the next two
const LONGEST_LABEL = 40;
const LONG_COMMENT = 2500;
const NAMED_BONUS = 1.15;

/**
 * Every set of elements that a style sheet could pick out by one name, or by place.
 * @param {Survey} survey
 */
function families(survey) {
  /** @type {Map<number, Part[]>[]} */
  const [byName, byParent, byPath, byPlace] = [new Map(), new Map(), new Map(), new Map()];
  /**
   * @param {Map<number, Part[]>} sets
   * @param {number} key
   * @param {Part} part
   */
  const join = (sets, key, part) => sets.get(key)?.push(part) ?? sets.set(key, [part]);
  const title = survey.parts.find(({ look }) => look.tag === "h1");
  for (const part of survey.parts) {
    const { look, parent, position } = part;
    // Old forums indent each post with a blockquote, so the outermost may be a body.
    const isQuoted = (look.tag === "blockquote" ? (parent?.within ?? 0) : part.within) & JOB.quotation;
    if (!parent || part.link || isQuoted || part.within & JOB.signature) continue;
    if (NEVER_A_BODY.has(look.tag) || !survey.length(part) || (title && isWithin(title, part))) continue;
    for (const name of look.names) join(byName, name, part);
    join(byParent, pair(parent.look.id, look.id), part);
    const path = pair(part.path, look.id);
    join(byPath, path, part);
    if (position >= PLACES) continue;
    const place = (path * PLACES + position) * (PLACES + 1);
    join(byPlace, place, part);
    if (parent.position < PLACES) join(byPlace, place + 1 + parent.position, part);
  }
  return [byName, byParent, byPath, byPlace].flatMap((sets) => [...sets.values()]).filter((set) => set.length > 1);
}

/**
 * Of members inside one another the outer stands, unless it is a wrapper around most of the family.
 * @param {Part[]} family
 */
function disjoint(family) {
  const half = Math.ceil(family.length / 2);
  let end = 0;
  return family.filter((part, n) => {
    if (part.index < end || family[n + half]?.index < part.end) return false;
    end = part.end;
    return true;
  });
}

/**
 * How much a part has to say. Many modest texts outweigh one long one, and "by Ann, today" counts for nothing.
 * @param {Survey} survey
 * @param {Part} part
 */
function weight(survey, part) {
  const prose = survey.prose.in(part);
  if (prose < SHORTEST_WITH_BYLINE && survey.authors.in(part) + survey.dates.in(part) > 0) return 0;
  return Math.sqrt(Math.min(prose + survey.linked.in(part) / 4, LONG_COMMENT));
}

/**
 * In a bare table, bylines, texts and buttons take turns in rows that look alike, so the texts are a family too.
 * @param {Survey} survey
 * @param {Part[]} family
 */
function withWritten(survey, family) {
  const written = family.filter((part) => weight(survey, part) > 0);
  return written.length <= 0.6 * family.length ? [family, written] : [family];
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number | boolean} measure
 */
const mean = (items, measure) => items.reduce((total, item) => total + Number(measure(item)), 0) / items.length;

/**
 * Search results, indexes and front pages also repeat a name, a date and some text, but each links to its own page.
 * @param {Survey} survey
 * @param {Entry[]} entries
 */
function isListing(survey, entries) {
  if (mean(entries, (entry) => survey.replyLinks.in(entry) > 0) > 0.8) return false;
  /** @param {Entry} entry */
  const opensWithHeadline = ({ index, body }) => {
    let end = body.index;
    // Where the body holds the byline, it may hold the headline too.
    while (end < body.end && survey.prose.in({ index: body.index, end }) < 20) end++;
    return survey.headlines.in({ index, end }) > 0;
  };
  /** @param {Entry} entry */
  const hasHeadline = (entry) =>
    survey.headlines.in(entry) > (survey.dates.in(entry.body) ? 0 : survey.headlines.in(entry.body));
  return mean(entries, opensWithHeadline) > 0.6 || (entries.length > 4 && mean(entries, hasHeadline) > 0.9);
}

/**
 * How surely an entry has a sign of this kind. A byline may be inside the body, but then at its start or end:
 * a whole column of the page also has names and dates in it somewhere.
 * @param {Tally} signs
 * @param {Entry} entry
 */
function sign(signs, entry) {
  const { index, end } = entry.body;
  const inside = signs.in(entry.body);
  if (signs.in(entry) > inside) return 1;
  const inMiddle = end - index > 2 * EDGE ? signs.in({ index: index + EDGE, end: end - EDGE }) : 0;
  return inside > inMiddle && inside <= MOST_INSIDE ? 0.7 : 0;
}

/**
 * How far an entry looks like someone's contribution, from 0 to 1. It takes two signs.
 * @param {Survey} survey
 * @param {Entry} entry
 */
function attribution(survey, entry) {
  // An entry with this much else in it is a section of the page, whose names and dates are about other things.
  const { prose, headlines } = survey;
  if (
    prose.in(entry) - prose.in(entry.body) > LONG_COMMENT ||
    headlines.in(entry) - headlines.in(entry.body) > MOST_HEADLINES
  )
    return 0;
  const date = sign(survey.dates, entry);
  const author = sign(survey.authors, entry);
  if (date + author === 2) return 1;
  const { look, parent } = entry.body;
  const isNamed =
    look.jobs & JOB.remark || (look.jobs & JOB.body && ((parent?.look.jobs ?? 0) | entry.top.look.jobs) & JOB.remark);
  const third = Math.max(0.8 * sign(survey.controls, entry), isNamed ? 0.7 : 0);
  return Math.max(date * author, third * Math.max(date, author), survey.isForum && date === 1 ? 0.4 : 0);
}

/**
 * How far the bodies come from one template, from 0 to 1. The opening post may stand in other surroundings.
 * @param {Part[]} bodies
 */
function regularity(bodies) {
  /** @param {(body: Part) => number} key */
  const sizes = (key) => [...Map.groupBy(bodies, key).values()].map((alike) => alike.length);
  const commonest = sizes(kindOf).reduce((a, b) => Math.max(a, b));
  /** @param {(body: Part) => Part | null} setting */
  const alone = (setting) => sizes((body) => kindOf(setting(body))).filter((size) => size === 1).length;
  const strays = alone((body) => body.parent) && alone((body) => body.parent?.parent ?? null);
  const isNamed = bodies.every(({ look }) => look.jobs & JOB.discussion && look.jobs & JOB.body);
  return isNamed
    ? (commonest + 0.5) / (bodies.length + 0.5)
    : Math.min(commonest, bodies.length - strays + Number(bodies.length > 2 && strays > 0)) / bodies.length;
}

/**
 * Whether the bodies hold what people write, as opposed to menus, labels, or one text printed for wide and narrow screens.
 * @param {Survey} survey
 * @param {Part[]} bodies
 */
function isWriting(survey, bodies) {
  const [first] = bodies;
  return (
    mean(bodies, (body) => survey.prose.in(body) / survey.length(body)) >= 0.25 &&
    bodies.some((body) => survey.prose.in(body) >= LONGEST_LABEL || body.look.jobs & JOB.remark) &&
    (bodies.some((body) => survey.length(body) !== survey.length(first)) ||
      plainText(bodies[1].element) !== plainText(first.element))
  );
}

/**
 * @param {Survey} survey
 * @param {Part[]} bodies
 */
function assess(survey, bodies) {
  const regular = isWriting(survey, bodies) ? regularity(bodies) : 0;
  if (regular <= 0.5) return { entries: [], score: 0 };
  const entries = entriesOf(survey, bodies);
  const attributions = entries.map((entry) => attribution(survey, entry));
  const attributed = mean(attributions, (value) => value > 0);
  // A few things, or a few words each, can look alike by chance, so they need clearer signs.
  const isSlight = entries.length < 3 || mean(bodies, (body) => weight(survey, body)) < Math.sqrt(SHORTEST_WITH_BYLINE);
  const isDoubtful = isSlight && mean(attributions, Number) < 0.6;
  if (isDoubtful || attributed < 0.6 || attributed * entries.length < 2 || isListing(survey, entries))
    return { entries, score: 0 };
  const total = entries.reduce((sum, { body }, n) => {
    const purity = 1 - survey.template.in(body) / survey.length(body) / 2;
    return sum + weight(survey, body) * purity * attributions[n] * (body.look.jobs & JOB.body ? NAMED_BONUS : 1);
  }, 0);
  return { entries, score: total * attributed * regular };
}

/**
 * Whether `inner` is the same comments with less around them, such as an unmarked signature or a subject line.
 * @param {Survey} survey
 * @param {Entry[]} inner
 * @param {Entry[]} outer
 */
function isTighter(survey, inner, outer) {
  if (inner.length !== outer.length) return false;
  const pairs = inner.map(({ body }, n) => ({ body, around: outer[n].body }));
  if (!pairs.every(({ body, around }) => body.index > around.index && body.end <= around.end)) return false;
  // A bare paragraph or a quotation is only a piece of a body.
  const isPiece = inner.some(
    ({ body: { look } }) => look.jobs & JOB.quotation || (!look.names.length && !["div", "td"].includes(look.tag)),
  );
  if (isPiece) return false;
  return mean(pairs, ({ body, around }) => (weight(survey, body) + 1) / (weight(survey, around) + 1)) > 0.75;
}

/**
 * Whether `outer` is merely the page's panels, one of which holds the whole thread.
 * @param {Entry[]} inner
 * @param {Entry[]} outer
 */
const isHeldBy = (inner, outer) =>
  inner.length >= outer.length &&
  outer.some(({ body }) => isWithin(inner[0].body, body) && isWithin(inner[inner.length - 1].body, body));

/**
 * @param {Survey} survey
 * @returns {Entry[]} Empty if nothing on the page looks like a thread.
 */
export function findRepeated(survey) {
  const distinct = new Map(
    families(survey)
      .map(disjoint)
      .flatMap((bodies) => withWritten(survey, bodies))
      .filter((bodies) => bodies.length > 1)
      .map((bodies) => [bodies.reduce((hash, { index }) => (Math.imul(hash, 31) + index) | 0, bodies.length), bodies]),
  );
  const hopefuls = [...distinct.values()]
    .map((bodies) => ({ bodies, most: mean(bodies, (body) => weight(survey, body)) * bodies.length }))
    .filter(({ bodies, most }) => most > 2 * bodies.length + 2)
    .sort((a, b) => b.most - a.most);
  const candidates = [];
  let highest = 0;
  for (const { bodies, most } of hopefuls) {
    // No later family can win, or come near enough to be the winner's tighter form.
    if (most < 0.7 * highest) break;
    const candidate = assess(survey, bodies);
    if (candidate.score) candidates.push(candidate);
    // Two or three may be panels around the thread, so they stop no search.
    if (bodies.length > 3) highest = Math.max(highest, candidate.score);
  }
  candidates.sort((a, b) => b.score - a.score);
  let best = candidates[0]?.entries ?? [];
  for (const { entries } of candidates) if (isTighter(survey, entries, best) || isHeldBy(entries, best)) best = entries;
  // A name may be shared with something elsewhere on the page, such as a sidebar.
  const paths = new Set(best.filter((entry) => attribution(survey, entry) > 0).map(({ body }) => body.path));
  const isInMain = mean(best, ({ body }) => Boolean(body.within & JOB.aside)) < 0.5;
  return best.filter(
    ({ body }) => (paths.has(body.path) || body.look.jobs & JOB.discussion) && !(isInMain && body.within & JOB.aside),
  );
}
