//# allFunctionsCalledOnLoad
/** Comments that a page declares with schema.org, as microdata or JSON-LD. */

import { embeddedJson } from "../json.js";
import { count, isoTime } from "../values.js";

/** @import { Part } from "./outline.js" */
/** @import { Survey } from "./survey.js" */
/** @typedef {{author?: string, time?: string, likes?: number}} Declared */

const TYPES = /\b(?:Comment|UserComments|Answer)$/;
const TEXT = "[itemprop=text], [itemprop=commentText]";
const OPENING = 24;

/**
 * Letters and digits alone, since JSON-LD and the page differ in markup and spacing.
 * @param {string} text
 */
const letters = (text) => text.replace(/<[^<>]*>|&#?\w+;|[^\p{L}\p{N}]/gu, "");

/**
 * The JSON-LD comments, by how their text begins.
 * @param {Document} document
 */
function linkedData(document) {
  /** @type {Map<string, Declared & {length: number}>} */
  const comments = new Map();
  const pending = [...document.querySelectorAll('script[type="application/ld+json"]')].map((script) =>
    embeddedJson(script),
  );
  while (pending.length) {
    const item = pending.pop();
    // The answers of a list of frequent questions are the site's own text.
    if (!item || typeof item !== "object" || item["@type"] === "FAQPage") continue;
    for (const value of Object.values(item)) pending.push(value);
    const text = item.text ?? item.commentText ?? item.description;
    if (!TYPES.test(item["@type"]) || typeof text !== "string") continue;
    const author = item.author?.name ?? item.author;
    const likes = item.upvoteCount;
    const spelling = letters(text);
    comments.set(spelling.slice(0, OPENING), {
      length: spelling.length,
      author: typeof author === "string" ? author : undefined,
      time: isoTime(String(item.datePublished ?? item.dateCreated)) ?? undefined,
      likes: count(String(likes)) ?? undefined,
    });
  }
  comments.delete("");
  return comments;
}

/**
 * Finds each JSON-LD comment on the page: the element that its first words are in, widened until it holds the rest.
 * @param {Document} document
 * @param {Survey} survey
 */
function locate(document, survey) {
  const wanted = linkedData(document);
  /** @type {Map<Part, Declared>} */
  const found = new Map();
  let end = 0;
  for (const { part, text } of wanted.size ? survey.texts : []) {
    const opening = letters(text.slice(0, 4 * OPENING)).slice(0, OPENING);
    const comment = wanted.get(opening);
    if (!comment || part.index < end || part.link) continue;
    let body = part;
    while (body.parent && body.parent.index >= end && survey.length(body) < comment.length) body = body.parent;
    if (survey.length(body) > 2 * comment.length + OPENING) body = part;
    wanted.delete(opening);
    found.set(body, comment);
    end = body.end;
  }
  return found;
}

/**
 * @param {Document} document
 * @param {Survey} survey
 * @returns {Map<Part, Declared>} The bodies, in order and none inside another, with what is declared of each.
 */
export function findDeclared(document, survey) {
  const marked = new Set(
    [...document.querySelectorAll(TEXT)].filter(
      (text) =>
        TYPES.test(text.closest("[itemtype]")?.getAttribute("itemtype") ?? "") && !text.closest("[itemtype$=FAQPage]"),
    ),
  );
  let end = 0;
  const bodies = (marked.size ? survey.parts : []).filter((part) => {
    if (!marked.has(part.element) || part.index < end || !survey.length(part)) return false;
    end = part.end;
    return true;
  });
  return bodies.length ? new Map(bodies.map((body) => [body, {}])) : locate(document, survey);
}
