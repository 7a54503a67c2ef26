/** What the forecasting sites have in common. */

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

/**
 * Whether an English title asks one yes-or-no question, for pages that do not give the question's type.
 * @param {string | null | undefined} title
 */
export const asksYesOrNo = (title) =>
  /(^|[,:\]] )(will|is|are|does|did|has|have|can|was)\b/i.test(title ?? "") &&
  !/\b(what|when|which|who|how|the following|these)\b/i.test(title ?? "");

/**
 * @param {unknown[]} answers
 * @returns {{options: string[] | null} | null} Null unless they are names to choose between.
 */
export function choiceOf(answers) {
  const options = answers.filter((answer) => typeof answer === "string").filter(Boolean);
  if (!options.length || options.length < answers.length) return null;
  return options.length === 1 || options.every((option) => /^(yes|no)$/i.test(option))
    ? { options: null }
    : { options };
}
