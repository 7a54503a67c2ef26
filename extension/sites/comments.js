/** Reads the comments that a site file describes. */

import { EDITOR, markedText } from "./text.js";
import { count, isoTime } from "./values.js";

/** @import { Comment, CommentMarkup, Scope } from "./types.js" */

/**
 * Finds an element's nearest ancestor among `candidates`. It remembers each climb, so depth costs nothing extra.
 * @param {{has: (element: HTMLElement) => boolean}} candidates
 * @returns {(element: Element) => HTMLElement | null}
 */
export function nearestOf(candidates) {
  /** @type {Map<Element, HTMLElement | null>} */
  const known = new Map();
  return (element) => {
    const climbed = [];
    let ancestor = element.parentElement;
    while (ancestor && !candidates.has(ancestor) && !known.has(ancestor)) {
      climbed.push(ancestor);
      ancestor = ancestor.parentElement;
    }
    const nearest = ancestor && (candidates.has(ancestor) ? ancestor : (known.get(ancestor) ?? null));
    for (const step of climbed) known.set(step, nearest);
    return nearest;
  };
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
const all = (root, selector) => /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector));

/**
 * A scope for each comment. A selector runs once for the page, and each match goes to the comment nearest above it.
 * @param {ParentNode} root
 * @param {Set<HTMLElement>} elements
 * @param {(element: Element) => HTMLElement | null} ownerOf
 * @returns {Scope[]}
 */
function scopesOf(root, elements, ownerOf) {
  /** @type {Map<string, Map<HTMLElement | null, HTMLElement>>} */
  const matches = new Map();

  /** @param {string} selector */
  function byOwner(selector) {
    let firsts = matches.get(selector);
    if (firsts) return firsts;
    matches.set(selector, (firsts = new Map()));
    for (const match of all(root, selector)) {
      const owner = ownerOf(match);
      if (!firsts.has(owner)) firsts.set(owner, match);
    }
    return firsts;
  }

  return [...elements].map((element) => ({ element, find: (selector) => byOwner(selector).get(element) ?? null }));
}

/**
 * The tree that indentation draws over flat rows.
 * @param {number[]} depths
 * @returns {{parents: number[], ends: number[]}} Each row's parent (-1 at the top), and where its replies stop.
 */
function outline(depths) {
  const ends = depths.map(() => depths.length);
  /** @type {number[]} */
  const open = [];
  const parents = depths.map((depth, row) => {
    while (open.length && depths[open[open.length - 1]] >= depth) ends[/** @type {number} */ (open.pop())] = row;
    const parent = open.at(-1) ?? -1;
    open.push(row);
    return parent;
  });
  return { parents, ends };
}

/**
 * @param {ParentNode} root
 * @param {CommentMarkup} markup
 * @param {string | null | undefined} threadAuthor
 * @returns {Comment[]}
 */
export function readComments(root, markup, threadAuthor) {
  const elements = new Set(all(root, markup.selector));
  if (!elements.size) return [];
  // What is inside an editor belongs to the editor, and so to no comment.
  const ownerOf = nearestOf(new Set([...elements, ...all(root, EDITOR)]));
  const scopes = scopesOf(root, elements, ownerOf);
  const rows = [...elements];
  const ids = new Map(scopes.map((scope) => [scope.element, markup.id(scope)]));
  const { depth, parent, block = (element) => [element] } = markup;
  const tree = depth && outline(scopes.map((scope) => Number(depth(scope)) || 0));

  /** @type {Map<string, Comment>} */
  const comments = new Map();
  scopes.forEach((scope, row) => {
    const id = ids.get(scope.element);
    const body = scope.find(markup.body);
    if (!id || !body || comments.has(id) || body.matches(EDITOR)) return;
    const above = tree ? rows[tree.parents[row]] : ownerOf(scope.element);
    const parentId = parent ? parent(scope) : above && ids.get(above);
    const element = (markup.box && scope.find(markup.box)) || scope.element;
    const author = markup.author(scope) || null;
    comments.set(id, {
      id,
      text: markedText(body, markup),
      element,
      body,
      badgeAnchor: scope.find(markup.byline) ?? body,
      // On demand, because the blocks of a long chain of replies add up to its square.
      get block() {
        return tree && !markup.block ? rows.slice(row, tree.ends[row]) : block(scope.element);
      },
      parent_id: (parentId !== id && parentId) || null,
      author,
      by_op: markup.byOp?.(scope) ?? (author && threadAuthor ? author === threadAuthor : null),
      time: isoTime(markup.time(scope)),
      likes: count(markup.likes?.(scope)),
      dislikes: count(markup.dislikes?.(scope)),
      score: count(markup.score?.(scope)),
    });
  });
  return [...comments.values()];
}
