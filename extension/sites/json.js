/** @type {WeakMap<Node, any>} */
const parsed = new WeakMap();

/**
 * Data that a page carries for its own scripts. It can be large and is never rewritten, so it is parsed once.
 * @param {Node | null | undefined} holder A script element or an attribute.
 * @returns {any} Undefined if it is missing or malformed.
 */
export function embeddedJson(holder) {
  if (!holder) return undefined;
  try {
    if (!parsed.has(holder)) parsed.set(holder, JSON.parse(holder.textContent ?? ""));
  } catch {
    parsed.set(holder, undefined);
  }
  return parsed.get(holder);
}
