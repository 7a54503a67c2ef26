//# allFunctionsCalledOnLoad
/** Reads the comments that a site file describes. */

import { EDITOR, markedText } from "./text.js";
import { count, isoTime } from "./values.js";

/** @import { Comment, CommentMarkup, Scope } from "./types.js" */

const DEEPEST_SORTABLE_ROW = 50; // or the blocks of one long chain of replies would add up to its square

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
const all = (root, selector) => /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector));

/**
 * A scope for each comment. A selector runs once for the page, and each match goes to the comment nearest above it.
 * @param {ParentNode} root
 * @param {HTMLElement[]} elements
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

  return elements.map((element) => ({ element, find: (selector) => byOwner(selector).get(element) ?? null }));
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
  const rows = [...all(root, markup.selector)];
  if (!rows.length) return [];
  // What is inside an editor belongs to the editor, and so to no comment.
  const owners = `${markup.selector}, ${EDITOR}`;
  /** @param {Element} element */
  const ownerOf = (element) => /** @type {HTMLElement | null} */ (element.parentElement?.closest(owners) ?? null);
  const scopes = scopesOf(root, rows, ownerOf);
  const ids = new Map(scopes.map((scope) => [scope.element, markup.id(scope)]));
  const { depth, parent } = markup;
  const depths = depth && scopes.map((scope) => Number(depth(scope)) || 0);
  const tree = depths && outline(depths);

  /** @param {number} row */
  function blockOf(row) {
    if (markup.block) return markup.block(rows[row]);
    if (!depths || !tree) return [rows[row]];
    return depths[row] >= 0 && depths[row] <= DEEPEST_SORTABLE_ROW ? rows.slice(row, tree.ends[row]) : null;
  }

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
      block: blockOf(row),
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
