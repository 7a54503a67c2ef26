/** Builds elements. Strings always become text, and only the reader's own input reaches a listener. */

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => children.filter((child) => typeof child === "string" || child instanceof Node);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | ((event: any) => void)>} [attributes]
 *   A function listens for the event that it is named after.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, (event) => event.isTrusted && value(event));
    else if (value !== false && value !== null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * @param {string} label
 * @param {() => void} click
 * @param {Parameters<typeof h>[1]} [attributes]
 */
export const button = (label, click, attributes) => h("button", { type: "button", click, ...attributes }, label);

/**
 * A form that acts on a real click or Enter. Its `submit` event would be trusted even if a script caused it.
 * @param {() => void} act
 * @param {...Child} children One is the submit button.
 */
export function form(act, ...children) {
  /** @param {MouseEvent} event */
  function click({ target }) {
    if (target instanceof Element && target.matches("[type=submit]") && element.checkValidity()) act();
  }
  const element = h("form", { click, submit: (event) => event.preventDefault() }, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuilds an element only when its data has changed, which keeps focus and typing and spares screen readers.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} build
 * @returns {boolean} Whether it had.
 */
export function redraw(element, data, build) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  fill(element, ...build());
  return true;
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
