//# allFunctionsCalledOnLoad
/** Given the elements that might be comments' bodies, marks out the stretch of page that belongs to each. */

import { isWithin, kindOf } from "./outline.js";

/** @import { Part } from "./outline.js" */
/** @import { Survey } from "./survey.js" */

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
const hasByline = (survey, range, body) =>
  survey.dates.in(range) > survey.dates.in(body) && survey.authors.in(range) > survey.authors.in(body);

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

/**
 * An opening post or an only reply has no neighbour to stop its entry from taking in the page around it.
 * @param {Survey} survey
 * @param {Entry} entry
 * @returns {Entry} The smallest element with both the body and its byline, if there is one.
 */
export function narrowed(survey, entry) {
  const { body } = entry;
  let top = body;
  while (top !== entry.top && top.parent && !hasByline(survey, top, body)) top = top.parent;
  return top === entry.top ? entry : { body, top, first: top, last: top, index: top.index, end: top.end };
}

/**
 * The element that holds an entry and its replies. It holds no earlier entry, and the next is deeper down in its like.
 * @param {Entry[]} entries
 * @param {number} row
 */
function subtreeOf(entries, row) {
  const [earlier, { body, top }, next] = [entries[row - 1], entries[row], entries[row + 1]];
  const subtree = top.parent;
  if (!subtree || !next || !isWithin(next.body, subtree) || (earlier && isWithin(earlier.body, subtree))) return null;
  /** @type {Part | null} */
  let twin = next.body;
  for (let depth = body.depth; twin && depth > subtree.depth; depth--) twin = twin.parent;
  return twin && twin.depth > subtree.depth && kindOf(twin) === kindOf(subtree) ? subtree : null;
}

/**
 * @param {Entry[]} entries
 * @returns {{parent: number, subtree: Part | null}[]} The parent is -1 at the top.
 */
export function treeOf(entries) {
  /** @type {{row: number, subtree: Part}[]} */
  const open = [];
  return entries.map(({ body }, row) => {
    while (open.length && !isWithin(body, open[open.length - 1].subtree)) open.pop();
    const parent = open.at(-1)?.row ?? -1;
    const subtree = subtreeOf(entries, row);
    if (subtree) open.push({ row, subtree });
    return { parent, subtree };
  });
}
