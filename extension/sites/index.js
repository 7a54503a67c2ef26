/**
 * Finds the comments on a page. Nothing here uses an extension API, changes the page or forces a layout.
 * Files that begin "allFunctionsCalledOnLoad" ask V8 to compile them as they load, not during the first search.
 */

import { readComments } from "./comments.js";
import { pageScope } from "./fields.js";
import { findGeneric } from "./generic/index.js";
import { SITES } from "./named/index.js";
import { readThread } from "./thread.js";

/** @import { Comment, Site, Thread } from "./types.js" */

/**
 * @param {Document} document
 * @param {Site} site
 */
const rootOf = (document, { shadowHost }) => (shadowHost && document.querySelector(shadowHost)?.shadowRoot) || document;

/**
 * A page may bear several sites' marks, as a WordPress blog with Coral comments does: the one with comments counts.
 * @param {Document} document
 * @returns {{site: Site | undefined, comments: Comment[]}}
 */
function recognise(document) {
  const marked = [];
  for (const site of SITES) {
    if (!site.markers.some((marker) => document.querySelector(marker))) continue;
    marked.push(site);
    const comments = readComments(rootOf(document, site), site.comment, site.thread.author?.(pageScope(document)));
    if (comments.length) return { site, comments };
  }
  const [site] = marked;
  const isElsewhere = site?.threadsOnly && !site.thread.id(pageScope(document));
  return { site, comments: isElsewhere ? [] : findGeneric(document) };
}

/**
 * The page's comments, in the page's order.
 * @param {Document} document
 * @returns {Comment[]}
 */
export function findComments(document) {
  return recognise(document).comments;
}

/**
 * The document and the shadow roots in which comments may appear, even if none has yet.
 * @param {Document} document
 * @returns {(Document | ShadowRoot)[]}
 */
export function findRoots(document) {
  return [...new Set([document, ...SITES.map((site) => rootOf(document, site))])];
}

/**
 * @param {Document} document
 * @returns {Thread | null} Null on a page that has neither comments nor a question to forecast.
 */
export function findThread(document) {
  const { site, comments } = recognise(document);
  if (!comments.length && !site?.thread.question) return null;
  const thread = readThread(pageScope(document), site?.thread ?? {});
  return comments.length || thread.question ? { ...thread, roots: findRoots(document), comments } : null;
}
