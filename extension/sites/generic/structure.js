/** Picks, among a page's repeated elements, the set that looks most like the bodies of a thread's comments. */

import { entriesOf } from "./records.js";

/** @import { Entry } from "./records.js" */
/** @import { Kind, Part, Survey } from "./survey.js" */

const NEVER_A_BODY = new Set("a b i u em strong code time label button h1 h2 h3 h4 h5 h6 ul ol tbody".split(" "));
const FARTHEST_POSITION = 6;
const MOST_CANDIDATES = 60;
const NAMED_BONUS = 1.15;

/**
 * Every set of elements that a style sheet could pick out by one name, or by place.
 * @param {Survey} survey
 */
function families(survey) {
  /** @type {Map<string, Part[]>} */
  const byKey = new Map();
  /**
   * @param {string} key
   * @param {Part} part
   */
  const join = (key, part) => byKey.get(key)?.push(part) ?? byKey.set(key, [part]);
  for (const part of survey.parts) {
    const { look, parent } = part;
    if (!parent || part.link || part.quoted || part.signed || NEVER_A_BODY.has(look.tag)) continue;
    if (!survey.length(part)) continue;
    for (const name of look.names) join(name, part);
    join(`${parent.look.id} > ${look.id}`, part);
    join(`${part.path} / ${look.id}`, part);
    if (part.position >= FARTHEST_POSITION) continue;
    const place = `${part.path} / ${look.id} : ${part.position}`;
    join(place, part);
    if (parent.position < FARTHEST_POSITION) join(`${place} : ${parent.position}`, part);
  }
  return [...byKey.values()].filter((family) => family.length > 1);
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
 * Many modest texts outweigh one long one.
 * @param {Survey} survey
 * @param {Part} part
 */
const weight = (survey, part) => Math.sqrt(survey.sum("prose", part) + survey.sum("linked", part) / 4);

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
  /** @param {Entry} entry */
  const opensWithHeadline = ({ index, body }) => {
    let end = body.index;
    // Where the body holds the byline, it may hold the headline too.
    while (end < body.end && survey.sum("prose", { index: body.index, end }) < 20) end++;
    return survey.sum("headlines", { index, end }) > 0;
  };
  /** @param {Entry} entry */
  const hasHeadline = (entry) => survey.sum("headlines", entry) > survey.sum("headlines", entry.body);
  return mean(entries, opensWithHeadline) > 0.6 || (entries.length > 4 && mean(entries, hasHeadline) > 0.9);
}

/**
 * How far an entry shows who wrote it and when, from 0 to 1.
 * @param {Survey} survey
 * @param {Entry} entry
 */
function attribution(survey, entry) {
  /** @param {Kind} kind */
  const sign = (kind) => {
    const inside = survey.sum(kind, entry.body);
    return survey.sum(kind, entry) > inside ? 1 : inside ? 0.7 : 0;
  };
  const [date, author, control] = [sign("dates"), sign("authors"), sign("controls")];
  return Math.max(date * author, 0.8 * control * Math.max(date, author));
}

/**
 * @param {Survey} survey
 * @param {Part[]} bodies
 */
function assess(survey, bodies) {
  const entries = entriesOf(survey, bodies);
  const attributions = entries.map((entry) => attribution(survey, entry));
  const attributed = mean(attributions, (value) => value > 0);
  if (attributed < 0.6 || attributed * entries.length < 2 || isListing(survey, entries)) return { entries, score: 0 };
  const total = entries.reduce((sum, { body }, n) => {
    const purity = 1 - survey.sum("template", body) / survey.length(body) / 2;
    return sum + weight(survey, body) * purity * attributions[n] * (body.look.body ? NAMED_BONUS : 1);
  }, 0);
  return { entries, score: total * attributed };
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
  // A bare paragraph is only a piece of a body.
  if (pairs.some(({ body }) => !body.look.names.length && body.look.tag !== "div" && body.look.tag !== "td"))
    return false;
  return mean(pairs, ({ body, around }) => (weight(survey, body) + 1) / (weight(survey, around) + 1)) > 0.75;
}

/**
 * @param {Survey} survey
 * @returns {Entry[]} Empty if nothing on the page looks like a thread.
 */
export function findRepeated(survey) {
  const distinct = new Map(
    families(survey)
      .map(disjoint)
      .filter((bodies) => bodies.length > 1)
      .map((bodies) => [bodies.reduce((hash, { index }) => (Math.imul(hash, 31) + index) | 0, bodies.length), bodies]),
  );
  const candidates = [...distinct.values()]
    .map((bodies) => ({ bodies, most: mean(bodies, (body) => weight(survey, body)) * bodies.length }))
    .filter(({ bodies, most }) => most > 3 * bodies.length + 2)
    .sort((a, b) => b.most - a.most)
    .slice(0, MOST_CANDIDATES)
    .map(({ bodies }) => assess(survey, bodies))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  let best = candidates[0]?.entries ?? [];
  for (const { entries } of candidates) if (isTighter(survey, entries, best)) best = entries;
  // A name may be shared with something elsewhere on the page, such as a sidebar.
  const paths = new Set(best.filter((entry) => attribution(survey, entry) > 0).map(({ body }) => body.path));
  return best.filter(({ body }) => paths.has(body.path) || body.look.discussion);
}
