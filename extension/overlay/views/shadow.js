/** Our elements in the page: closed shadow roots, which the page can neither read nor restyle. */

import { DIMMED } from "../page/dimming.js";

/** @typedef {"badge" | "panel"} Kind */

const STYLES = { badge: ["theme", "badge"], panel: ["theme", "controls", "panel"] };
const KEPT_FROM_PAGE = ["keydown", "keypress", "keyup", "beforeinput", "input", "paste", "click"];

const sheets = { badge: new CSSStyleSheet(), panel: new CSSStyleSheet() };

/** @param {string} name */
const fetchStyle = async (name) => (await fetch(new URL(`../../styles/${name}.css`, import.meta.url))).text();

export async function loadStyles() {
  const load = async (/** @type {Kind} */ kind) =>
    sheets[kind].replaceSync((await Promise.all(STYLES[kind].map(fetchStyle))).join("\n"));
  await Promise.all([load("badge"), load("panel")]);
}

/** @param {EventTarget} node */
export const isOurs = (node) => node instanceof Element && node.localName.startsWith("readworthy-");

/** A page that defined our tags could reach their roots, unless those are attached where nothing is defined. */
const nursery = document.implementation.createHTMLDocument();

/**
 * @param {Document} document
 * @param {Kind} kind
 */
export function createShadow(document, kind) {
  const host = nursery.createElement(`readworthy-${kind}`);
  const root = host.attachShadow({ mode: "closed" });
  document.adoptNode(host);
  root.adoptedStyleSheets = [sheets[kind]];
  // To the page our fields are not fields, so it would take typing in them for its own shortcuts.
  if (kind === "panel")
    for (const type of KEPT_FROM_PAGE) root.addEventListener(type, (event) => event.stopPropagation());
  return { host, root };
}

/**
 * Firefox ends a content script without warning when the extension is updated, so its elements may still be there.
 * @param {(Document | ShadowRoot)[]} roots
 */
export function removeLeftovers(roots) {
  for (const root of roots) {
    for (const element of root.querySelectorAll("readworthy-badge, readworthy-panel")) element.remove();
    for (const element of root.querySelectorAll(`[${DIMMED}]`)) element.removeAttribute(DIMMED);
  }
}
