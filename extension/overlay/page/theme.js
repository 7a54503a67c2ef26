/** Whether the page is light or dark where the comments are, which need not be what the system prefers. */

/**
 * @param {string} colour A computed colour.
 * @returns {{lightness: number, alpha: number}} Both from 0 to 1.
 */
function measure(colour) {
  const [first = 0, second = 0, third = 0, alpha = 1] = (colour.match(/(?<=[(\s])-?[\d.]+/g) ?? []).map(Number);
  if (colour.startsWith("ok")) return { lightness: first, alpha };
  if (colour.startsWith("l")) return { lightness: first / 100, alpha };
  const scale = colour.startsWith("rgb") ? 255 : 1;
  return { lightness: (0.3 * first + 0.59 * second + 0.11 * third) / scale, alpha };
}

/**
 * @param {Element} element
 * @returns {"light" | "dark"}
 */
export function themeAround(element) {
  /** @type {Node | null} */
  let node = element;
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (!(node instanceof Element)) continue;
    const { lightness, alpha } = measure(getComputedStyle(node).backgroundColor);
    if (alpha > 0.5) return lightness < 0.5 ? "dark" : "light";
  }
  // A frame or a picture shows through, so the text is the only clue.
  return measure(getComputedStyle(element).color).lightness > 0.6 ? "dark" : "light";
}

/**
 * Sites switch theme with the system, or by an attribute at the top of the page.
 * @param {Document} document
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 */
export function watchTheme(document, signal, onChange) {
  const observer = new MutationObserver(onChange);
  for (const top of [document.documentElement, document.body]) {
    observer.observe(top, { attributes: true });
    top.addEventListener("transitionend", ({ target }) => target === top && onChange(), { signal });
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", onChange, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}
