/** What the extension's own pages share. */

import { Failure } from "../api/failure.js";
import { readOutbox } from "../background/outbox.js";
import { h, say } from "../overlay/views/elements.js";
import { counted } from "../overlay/wording.js";

/** @import { Child } from "../overlay/views/elements.js" */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {string} title
 * @param {...Child} children
 */
export const section = (title, ...children) => h("section", { "aria-label": title }, h("h2", {}, title), ...children);

/** @param {...Child} children */
export const trouble = (...children) => h("div", { class: "trouble", role: "alert" }, ...children);

/** The warning to give before ending a pairing; empty if nothing waits. */
export async function lossWarning() {
  const { outbox } = await readOutbox();
  return outbox.length ? `${counted(outbox.length, "unsent change")} will be lost.` : "";
}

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
