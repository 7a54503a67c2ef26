/** One pass over the page that records what each element holds, so that any range can then be summed at once. */

import { isForeign, isUnseen, walk } from "../text.js";
import {
  AUTHOR,
  BODY,
  CONTROL,
  DATE,
  DISCUSSION,
  DRAFT,
  PERMALINK,
  POST_NUMBER,
  PROFILE,
  QUOTATION,
  SIGNATURE,
  SUBJECT,
} from "./signs.js";

/**
 * What an element's names say. Elements with the same tag and names share one.
 * @typedef {object} Look
 * @property {number} id
 * @property {string} tag
 * @property {string[]} names Its classes, id and roles, with numbers blanked.
 * @property {string} words
 * @property {boolean} author
 * @property {boolean} avatar
 * @property {boolean} body
 * @property {boolean} discussion
 * @property {boolean} quotation
 * @property {boolean} signature
 * @property {boolean} draft
 */

/**
 * An element. Its descendants are the parts from `index + 1` up to `end`.
 * @typedef {object} Part
 * @property {HTMLElement} element
 * @property {Look} look
 * @property {Part | null} parent
 * @property {Part | null} previous
 * @property {Part | null} next
 * @property {number} index
 * @property {number} end
 * @property {number} depth
 * @property {number} position Among its siblings.
 * @property {number} path The same for elements under the same chain of tags.
 * @property {Part | null} link The link that it is or is in.
 * @property {boolean} quoted
 * @property {boolean} signed
 * @property {boolean} draft In the preview of something not yet posted.
 * @property {boolean} heading
 */

const KINDS = /** @type {const} */ (["prose", "linked", "template", "dates", "authors", "controls", "headlines"]);
/** @typedef {(typeof KINDS)[number]} Kind The first three count characters, the others occurrences. */

const ROLES = ["itemprop", "data-role", "data-testid", "component", "slot"];
const LONGEST_BYLINE = 70;
const LONGEST_NAME = 40;
const SHORTEST_HEADLINE = 18;

/**
 * @param {number} id
 * @param {string} tag
 * @param {string} naming
 * @returns {Look}
 */
function lookOf(id, tag, naming) {
  const names = [...new Set(naming.split(/\s+/))].filter((name) => name && !name.startsWith("readworthy"));
  const words = (tag.includes("-") ? [tag, ...names] : names)
    .join(",")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z,]+/g, " ")
    .replace(/ (?=,|$)/g, "");
  return {
    id,
    tag,
    names,
    words,
    author: AUTHOR.test(words),
    avatar: words.includes("avatar"),
    body: BODY.test(words),
    discussion: DISCUSSION.test(words),
    quotation: tag === "blockquote" ? !BODY.test(words) && !/\brestore\b/.test(words) : QUOTATION.test(words),
    signature: SIGNATURE.test(words),
    draft: DRAFT.test(words),
  };
}

export class Survey {
  /** @type {Part[]} */
  parts = [];
  /** @type {Map<string, Look>} */
  #looks = new Map();
  /** @type {Map<string, number>} */
  #paths = new Map();
  /** @type {{part: Part, text: string, seen: {times: number}}[]} */
  texts = [];
  /** @type {Map<string, {times: number}>} */
  #repeats = new Map();
  /** @type {Record<Kind, Int32Array>} */
  #totals;

  /** @param {HTMLElement} root */
  constructor(root) {
    let parent = this.#add(root, null, null);
    /** @type {Part | null} */
    let previous = null;
    walk(
      root,
      (node) => {
        if (node.nodeType === Node.TEXT_NODE) this.#addText(parent, /** @type {Text} */ (node).data.trim());
        if (node.nodeType !== Node.ELEMENT_NODE) return false;
        const element = /** @type {HTMLElement} */ (node);
        if (element.localName === "br" || isUnseen(element)) return false;
        if (isForeign(element) && element.localName !== "button") return false;
        parent = this.#add(element, parent, previous);
        previous = null;
        return true;
      },
      () => {
        parent.end = this.parts.length;
        previous = parent;
        parent = /** @type {Part} */ (parent.parent);
      },
    );
    parent.end = this.parts.length;
    const tallies = KINDS.map((kind) => [kind, new Int32Array(this.parts.length + 1)]);
    this.#totals = /** @type {Record<Kind, Int32Array>} */ (Object.fromEntries(tallies));
    this.#countTexts();
    this.#accumulate("prose", "linked", "template");
    this.#countMarks();
    this.#accumulate("dates", "authors", "controls", "headlines");
  }

  /**
   * How much of a kind there is in a part, or in any range of them.
   * @param {Kind} kind
   * @param {{index: number, end: number}} range
   */
  sum(kind, { index, end }) {
    const totals = this.#totals[kind];
    return totals[end] - totals[index];
  }

  /** @param {{index: number, end: number}} range */
  length(range) {
    return this.sum("prose", range) + this.sum("linked", range) + this.sum("template", range);
  }

  /**
   * Whether the part itself, and no descendant, was counted as this kind.
   * @param {Kind} kind
   * @param {Part} part
   */
  is(kind, { index }) {
    return this.#totals[kind][index + 1] > this.#totals[kind][index];
  }

  /**
   * @param {HTMLElement} element
   * @param {Part | null} parent
   * @param {Part | null} previous
   */
  #add(element, parent, previous) {
    const tag = element.localName;
    let naming = "";
    for (const name of element.getAttributeNames()) {
      if (name === "class") naming += ` ${element.getAttribute(name)}`;
      else if (name === "id" || ROLES.includes(name))
        naming += ` ${name === "id" ? "#" : "@"}${element.getAttribute(name)}`;
    }
    naming = naming && naming.replace(/\d+/g, "0");
    let look = this.#looks.get(tag + naming);
    if (!look) this.#looks.set(tag + naming, (look = lookOf(this.#looks.size, tag, naming)));
    const step = parent?.path + tag;
    let path = this.#paths.get(step);
    if (path === undefined) this.#paths.set(step, (path = this.#paths.size));
    /** @type {Part} */
    const part = {
      element,
      look,
      parent,
      previous,
      next: null,
      index: this.parts.length,
      end: 0,
      depth: parent ? parent.depth + 1 : 0,
      position: previous ? previous.position + 1 : 0,
      path,
      link: parent && parent.link,
      quoted: look.quotation || Boolean(parent?.quoted),
      signed: look.signature || Boolean(parent?.signed),
      draft: look.draft || Boolean(parent?.draft),
      heading: /^h[1-5]$/.test(tag) || Boolean(parent?.heading),
    };
    if (tag === "button" || (tag === "a" && element.hasAttribute("href"))) part.link = part;
    if (previous) previous.next = part;
    this.parts.push(part);
    return part;
  }

  /**
   * @param {Part} part
   * @param {string} text
   */
  #addText(part, text) {
    if (!text || part.draft) return;
    const key = `${part.path} ${text.slice(0, 100)}`;
    let seen = this.#repeats.get(key);
    if (!seen) this.#repeats.set(key, (seen = { times: 0 }));
    seen.times += 1;
    this.texts.push({ part, text, seen });
  }

  /** Text that recurs in the same place belongs to the page's template, not to a writer. */
  #countTexts() {
    const { prose, linked, template, dates, controls } = this.#totals;
    for (const { part, text: raw, seen } of this.texts) {
      const slot = part.index + 1;
      const text = raw.includes("\n") || raw.includes("\u00a0") ? raw.replace(/\s+/g, " ") : raw;
      const isShort = text.length <= LONGEST_BYLINE && !part.quoted && !part.signed;
      const isDate = isShort && DATE.test(text);
      if (isDate) dates[slot] = 1;
      if (isShort && (part.link ? CONTROL : POST_NUMBER).test(text)) controls[slot] = 1;
      const isTemplate = isDate || part.signed || (seen.times > 1 && !part.quoted) || SUBJECT.test(text);
      (isTemplate ? template : part.link ? linked : prose)[slot] += text.length;
    }
  }

  #countMarks() {
    const { dates, authors, controls, headlines } = this.#totals;
    for (const part of this.parts) {
      if (part.quoted || part.signed) continue;
      const { look, element } = part;
      const slot = part.index + 1;
      if (look.tag === "time" || look.tag.endsWith("-time")) dates[slot] = 1;
      const href = part.link === part ? (element.getAttribute("href") ?? "") : "";
      if (!href && !look.author) continue;
      const length = this.length(part);
      if (length <= LONGEST_NAME && (look.author || PROFILE.test(href))) {
        authors[slot] = 1;
      } else if (PERMALINK.test(href)) {
        controls[slot] = 1;
      } else if (href && !/^#|^javascript/.test(href)) {
        const isTitle = part.heading || this.parts[slot]?.heading;
        if (this.sum("linked", part) >= (isTitle ? 3 : SHORTEST_HEADLINE)) headlines[slot] = 1;
      }
    }
  }

  /** @param {...Kind} kinds */
  #accumulate(...kinds) {
    for (const kind of kinds) {
      const totals = this.#totals[kind];
      for (let slot = 1; slot < totals.length; slot++) totals[slot] += totals[slot - 1];
    }
  }
}
