//# allFunctionsCalledOnLoad
/** The page as a flat list of its displayed elements, in which any element's descendants are one run. */

import { ELEMENT, TEXT, UNSEEN, isForeign, walk } from "../text.js";
import { JOB, Looks } from "./looks.js";

/**
 * An element. Its descendants are the parts from `index + 1` up to `end`.
 * @typedef {object} Part
 * @property {HTMLElement} element
 * @property {import("./looks.js").Look} look
 * @property {Part | null} parent
 * @property {Part | null} previous
 * @property {Part | null} next
 * @property {number} index
 * @property {number} end
 * @property {number} depth
 * @property {number} position Among its siblings.
 * @property {number} path The same for elements under the same chain of tags.
 * @property {Part | null} link The link or button that it is or is in.
 * @property {number} within Its own jobs and those of its ancestors.
 * @property {boolean} heading
 */

const ROLES = ["itemprop", "data-role", "data-testid", "component", "slot"];
const TELLS_WHEN_EMPTY = new Set(["a", "img", "meta", "span", "time", "relative-time"]);
const HEADINGS = new Set(["h1", "h2", "h3", "h4", "h5"]);

/**
 * The names other than class and id by which some frameworks mark an element.
 * @param {HTMLElement} root
 */
function rolesIn(root) {
  /** @type {Map<Element, string>} */
  const roles = new Map();
  for (const role of ROLES) {
    for (const element of root.querySelectorAll(`[${role}]`)) roles.set(element, ` @${element.getAttribute(role)}`);
  }
  return roles;
}

/**
 * The page's displayed elements and their texts.
 * @param {HTMLElement} root
 */
export function outline(root) {
  const [looks, roles, unseen] = [new Looks(), rolesIn(root), new Set(root.querySelectorAll(UNSEEN))];
  /** @type {Part[]} */
  const parts = [];
  /** @type {{part: Part, text: string}[]} */
  const texts = [];
  /** @type {Map<number, number>} */
  const paths = new Map();
  /** @type {Part | null} */
  let parent = null;
  /** @type {Part | null} */
  let previous = null;

  /**
   * @param {HTMLElement} element
   * @param {string} tag
   */
  function open(element, tag) {
    const { id, className } = element;
    const look = looks.of(tag, className + (id ? ` #${id}` : "") + (roles.get(element) ?? ""));
    const step = pair(parent ? parent.path + 1 : 0, look.tagId);
    let path = paths.get(step);
    if (path === undefined) paths.set(step, (path = paths.size));
    /** @type {Part} */
    const part = {
      element,
      look,
      parent,
      previous,
      next: null,
      index: parts.length,
      end: 0,
      depth: parent ? parent.depth + 1 : 0,
      position: previous ? previous.position + 1 : 0,
      path,
      link: parent && parent.link,
      // The page's own classes describe its layout and state, not its text.
      within: parent ? parent.within | look.jobs : 0,
      heading: HEADINGS.has(tag) || (parent !== null && parent.heading),
    };
    if (tag === "button" || (tag === "a" && element.hasAttribute("href"))) part.link = part;
    if (previous) previous.next = part;
    parts.push(part);
    parent = part;
    previous = null;
  }

  function close() {
    if (!parent) return;
    parent.end = parts.length;
    previous = parent;
    parent = parent.parent;
  }

  /** @param {string} data */
  function write(data) {
    const text = data.trim();
    if (text && parent && !(parent.within & JOB.draft)) texts.push({ part: parent, text });
  }

  /** @param {Node} node */
  function enter(node) {
    const type = node.nodeType;
    if (type === TEXT) write(/** @type {Text} */ (node).data);
    if (type !== ELEMENT) return false;
    const element = /** @type {HTMLElement} */ (node);
    const tag = element.localName;
    if (tag === "br" || (isForeign(tag) && tag !== "button") || unseen.has(element)) return false;
    if (element.firstElementChild) {
      open(element, tag);
      return true;
    }
    // A leaf is read whole, and an empty one is mostly an icon or a spacer.
    const text = element.textContent;
    if (!text && !TELLS_WHEN_EMPTY.has(tag)) return false;
    open(element, tag);
    write(text ?? "");
    close();
    return false;
  }

  open(root, root.localName);
  walk(root, enter, close);
  close();
  return { parts, texts };
}

/**
 * One number for two, as a key that is cheaper than a string.
 * @param {number} first
 * @param {number} second
 */
export const pair = (first, second) => ((first + second) * (first + second + 1)) / 2 + second;

/**
 * @param {Part} part
 * @param {{index: number, end: number}} range
 */
export const isWithin = (part, range) => part.index >= range.index && part.index < range.end;

/**
 * The tag and first class, which stay the same down a list while later classes say "odd" or "unread".
 * @param {Part | null} part
 */
export const kindOf = (part) => (part ? pair(part.look.tagId, (part.look.names[0] ?? -1) + 1) : -1);
