/** What the extension's own pages share. */

import { Failure } from "../api/failure.js";
import { h, say } from "../overlay/views/elements.js";

/** @import { Child } from "../overlay/views/elements.js" */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {string} title
 * @param {...Child} children
 */
export const section = (title, ...children) => h("section", { "aria-label": title }, h("h2", {}, title), ...children);

/** @param {...Child} children */
export const trouble = (...children) => h("div", { class: "trouble", role: "alert" }, ...children);

/** A place for an error, and a way to run what may cause one. */
export function problemNote() {
  const element = h("p", { class: "problem", role: "alert" });
  /** @param {() => Promise<unknown>} action */
  const guard = (action) => () => {
    say(element, "");
    return action().catch((error) => say(element, Failure.from(error).message));
  };
  return { element, guard };
}
