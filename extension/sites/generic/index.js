//# allFunctionsCalledOnLoad
/** Finds comments on a site that has no file of its own, from the page's repeated structure or its schema.org data. */

import { markedText } from "../text.js";
import { detailsOf, idsOf } from "./details.js";
import { isWithin, kindOf } from "./outline.js";
import { entriesOf, narrowed, treeOf } from "./records.js";
import { findDeclared } from "./schema.js";
import { findRepeated } from "./structure.js";
import { Survey } from "./survey.js";

/** @import { Comment } from "../types.js" */
/** @import { Entry } from "./records.js" */
/** @import { Part } from "./outline.js" */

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
 * Sorting is offered only where each comment, with its replies, is one element like its siblings.
 * @param {Entry} entry
 * @param {Part | null} subtree
 */
function blockOf({ top, first, last }, subtree) {
  if (subtree) return [subtree.element];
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
  const [firstDeclared] = declared.keys();
  // Pages often declare only their first few comments, or previews too, so the structure decides where both agree.
  const agree = firstDeclared && repeated.some(({ top }) => isWithin(firstDeclared, top));
  const entries = agree || repeated.length > declared.size ? repeated : entriesOf(survey, [...declared.keys()]);
  const tree = treeOf(entries);
  const kinds = Map.groupBy(entries, ({ top }) => kindOf(top));
  const read = entries.map((wide, row) => {
    const entry = kinds.get(kindOf(wide.top))?.length === 1 ? narrowed(survey, wide) : wide;
    const details = detailsOf(survey, entry);
    const ids = idsOf(survey, wide, tree[row].subtree);
    return { ...details, ids, element: entry.top.element, text: markedText(entry.body.element, details) };
  });
  const ids = uniqueIds(read);
  return entries.map((entry, row) => {
    const { text, element, badgeAnchor, author, time, likes, score } = read[row];
    const stated = declared.get(entry.body);
    return {
      id: ids[row],
      text,
      element,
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
