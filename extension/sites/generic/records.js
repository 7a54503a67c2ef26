/** Given the elements that might be comments' bodies, marks out the stretch of page that belongs to each. */

/** @import { Part, Survey } from "./survey.js" */

/**
 * A body with its byline and controls: the parts from `index` up to `end`.
 * @typedef {object} Entry
 * @property {Part} body
 * @property {Part} top The body's highest ancestor that holds no other body.
 * @property {Part} first The first of the siblings of `top` that belong with it.
 * @property {Part} last
 * @property {number} index
 * @property {number} end
 */

const FARTHEST_ANCESTOR = 14;
const FARTHEST_SIBLING = 4;

/**
 * @param {Survey} survey
 * @param {{index: number, end: number}} range
 * @param {Part} body
 */
export const hasByline = (survey, range, body) =>
  survey.sum("dates", range) > survey.sum("dates", body) && survey.sum("authors", range) > survey.sum("authors", body);

/**
 * @param {Survey} survey
 * @param {Part[]} bodies In order, and none inside another.
 * @returns {Entry[]}
 */
export function entriesOf(survey, bodies) {
  let taken = 0;
  return bodies.map((body, n) => {
    const before = bodies[n - 1]?.index ?? 0;
    const after = bodies[n + 1]?.index ?? Infinity;
    let top = body;
    while (top.parent && top.parent.index > before && top.parent.end <= after) {
      if (body.depth - top.depth === FARTHEST_ANCESTOR) break;
      top = top.parent;
    }
    // In tables the byline is often the row above; in a tree, a sibling of the body and the replies.
    const entry = { body, top, first: top, last: top, index: top.index, end: top.end };
    for (let step = 0; step < FARTHEST_SIBLING && !hasByline(survey, entry, body); step++) {
      const { previous } = entry.first;
      if (!previous || previous.index < taken) break;
      entry.first = previous;
      entry.index = previous.index;
    }
    for (let step = 0; step < FARTHEST_SIBLING && !hasByline(survey, entry, body); step++) {
      const { next } = entry.last;
      if (!next || next.end > after || (next.look === entry.first.look && entry.first !== top)) break;
      entry.last = next;
      entry.end = next.end;
    }
    taken = entry.end;
    return entry;
  });
}
