/** Finds comments on a site that has no file of its own, from the page's repeated structure or its schema.org data. */

import { markedText } from "../text.js";
import { detailsOf, isWithin } from "./details.js";
import { entriesOf } from "./records.js";
import { findDeclared } from "./schema.js";
import { findRepeated } from "./structure.js";
import { Survey } from "./survey.js";

/** @import { Comment } from "../types.js" */
/** @import { Entry } from "./records.js" */
/** @import { Part } from "./survey.js" */

/**
 * FNV-1a, in base 36.
 * @param {string} text
 */
function digest(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * Each entry's own id on the page if no other claims it, or else one made from its author and first words.
 * @param {{ids: string[], author: string | null, text: string}[]} entries
 */
function uniqueIds(entries) {
  const claims = Map.groupBy(
    entries.flatMap(({ ids }) => [...new Set(ids)]),
    (id) => id,
  );
  /** @type {Map<string, number>} */
  const used = new Map();
  return entries.map(({ ids, author, text }) => {
    const id = ids.find((id) => claims.get(id)?.length === 1) ?? `text-${digest(`${author} ${text.slice(0, 200)}`)}`;
    const repeats = used.get(id) ?? 0;
    used.set(id, repeats + 1);
    return repeats ? `${id}-${repeats}` : id;
  });
}

/**
 * An entry has replies when the element around it holds no earlier entry, and holds the next one deeper down.
 * @param {Entry[]} entries
 * @returns {{parent: number, subtree: Part | null}[]} The parent is -1 at the top.
 */
function treeOf(entries) {
  /** @type {{row: number, subtree: Part}[]} */
  const open = [];
  return entries.map(({ body, top }, row) => {
    while (open.length && !isWithin(body, open[open.length - 1].subtree)) open.pop();
    const parent = open.at(-1)?.row ?? -1;
    const [earlier, next] = [entries[row - 1], entries[row + 1]];
    const subtree = top.parent;
    const hasReplies =
      subtree &&
      next &&
      isWithin(next.body, subtree) &&
      next.body.depth > body.depth &&
      !(earlier && isWithin(earlier.body, subtree));
    if (!hasReplies) return { parent, subtree: null };
    open.push({ row, subtree });
    return { parent, subtree };
  });
}

/**
 * Sorting is offered only where each comment, with its replies, is one element like its siblings.
 * @param {Entry} entry
 * @param {Part | null} subtree
 */
function blockOf({ top, first, last }, subtree) {
  if (subtree) return subtree.parent && subtree.look.tag === subtree.next?.look.tag ? [subtree.element] : null;
  return first === last && top.parent ? [top.element] : null;
}

/**
 * @param {Document} document
 * @returns {Comment[]}
 */
export function findGeneric(document) {
  if (!document.body) return [];
  const survey = new Survey(document.body);
  const declared = findDeclared(document, survey);
  const repeated = findRepeated(survey);
  // Pages often declare only their first few comments.
  const entries = repeated.length > declared.size ? repeated : entriesOf(survey, [...declared.keys()]);
  const read = entries.map((entry) => {
    const details = detailsOf(survey, entry);
    return { ...details, text: markedText(entry.body.element, details) };
  });
  const ids = uniqueIds(read);
  const tree = treeOf(entries);
  return entries.map((entry, row) => {
    const { text, badgeAnchor, author, time, likes, score } = read[row];
    const stated = declared.get(entry.body);
    return {
      id: ids[row],
      text,
      element: entry.top.element,
      body: entry.body.element,
      badgeAnchor,
      block: blockOf(entry, tree[row].subtree),
      parent_id: ids[tree[row].parent] ?? null,
      author: stated?.author ?? author,
      by_op: null,
      time: stated?.time ?? time,
      likes: stated?.likes ?? likes,
      dislikes: null,
      score: likes === null ? score : null,
    };
  });
}
