//# allFunctionsCalledOnLoad
/** The vocabulary of the site files: each function describes where one value is written. */

import { markedText, plainText } from "./text.js";

/** @import { Field, Scope } from "./types.js" */

const PREVIOUS_PAGE = "link[rel=prev], :is(.pagination, .pagenav) a[rel=prev], .pageNav-jump--prev";

/**
 * @param {string | null | undefined} value
 * @param {RegExp} [pattern]
 */
const captured = (value, pattern) => (pattern && value ? pattern.exec(value)?.[1] : value);

/**
 * The words in an element. Here and below, a pattern keeps only its first group.
 * @param {string} selector
 * @param {RegExp} [pattern]
 * @returns {Field}
 */
export const text = (selector, pattern) => (scope) => {
  const element = scope.find(selector);
  return captured(element && plainText(element), pattern);
};

/**
 * An article, with its paragraphs, quotes and links marked.
 * @param {string} selector
 * @returns {Field}
 */
export const article = (selector) => (scope) => {
  const element = scope.find(selector);
  return element && markedText(element);
};

/**
 * @param {string} selector
 * @param {string} name
 * @param {RegExp} [pattern]
 * @returns {Field}
 */
export const attribute = (selector, name, pattern) => (scope) =>
  captured(scope.find(selector)?.getAttribute(name), pattern);

/**
 * An attribute of the comment's own element.
 * @param {string} name
 * @param {RegExp} [pattern]
 * @returns {Field}
 */
export const own = (name, pattern) => (scope) => captured(scope.element.getAttribute(name), pattern);

/**
 * Part of the page's path and query.
 * @param {RegExp} pattern
 * @returns {Field}
 */
export const address = (pattern) => (scope) => {
  const { pathname, search } = new URL(scope.element.ownerDocument.URL);
  return captured(pathname + search, pattern);
};

/**
 * Part of the address that the page gives as its canonical one.
 * @param {RegExp} pattern
 */
export const canonical = (pattern) => attribute("link[rel=canonical]", "href", pattern);

/**
 * The first of several fields that has a value.
 * @param {...Field} fields
 * @returns {Field}
 */
export const either =
  (...fields) =>
  (scope) => {
    for (const field of fields) {
      const value = field(scope);
      if (value) return value;
    }
    return null;
  };

/**
 * A count that the site leaves out when it is zero.
 * @param {Field} field
 */
export const orZero = (field) => either(field, () => "0");

/**
 * A field of the opening post, which on a paged forum heads the first page alone.
 * @param {Field} field
 * @returns {Field}
 */
export const onFirstPage = (field) => (page) => (page.find(PREVIOUS_PAGE) ? null : field(page));

/**
 * @param {string} selector
 * @returns {(scope: Scope) => boolean}
 */
export const has = (selector) => (scope) => scope.find(selector) !== null;

/** For lists whose own scripts rely on their order. */
export const unsortable = () => null;

/**
 * The whole page, for the fields of a thread.
 * @param {Document} document
 * @returns {Scope}
 */
export const pageScope = (document) => ({
  element: document.documentElement,
  find: (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector)),
});
