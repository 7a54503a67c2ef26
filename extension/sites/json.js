/** @type {WeakMap<Element, {source: string, value: any}>} */
const parsed = new WeakMap();

/**
 * Data that a page carries for its own scripts. It can be large, so it is parsed once.
 * @param {Element | null} holder
 * @param {string} [attribute] Where the JSON is, if not in the element's text.
 * @returns {any} Undefined if it is missing or malformed.
 */
export function embeddedJson(holder, attribute) {
  if (!holder) return undefined;
  const source = (attribute ? holder.getAttribute(attribute) : holder.textContent) ?? "";
  if (parsed.get(holder)?.source !== source) {
    try {
      parsed.set(holder, { source, value: JSON.parse(source) });
    } catch {
      parsed.set(holder, { source, value: undefined });
    }
  }
  return parsed.get(holder)?.value;
}
