/** Says when the page may hold different comments. One observer serves the document and its shadow roots. */

import { isOurs } from "../views/shadow.js";

const SETTLE_MS = 150;
/** However restless the page, scanning it takes at most a twentieth of the time. */
const REST_PER_SCAN = 20;
const LONGEST_REST_MS = 5000;
/** Attaching a shadow root is not a mutation, so a page without comments gets a few more looks. */
const SECOND_LOOKS_MS = [500, 1500, 4000];

const CHANGES = { subtree: true, childList: true, characterData: true, attributeFilter: ["id"] };

/** @param {MutationRecord} record */
const addsOurs = ({ addedNodes, removedNodes }) =>
  addedNodes.length > 0 && !removedNodes.length && [...addedNodes].every(isOurs);

/**
 * @param {Document} document
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 */
export function watchPage(document, signal, onChange) {
  let timer = 0;
  let secondLook = 0;
  let looks = 0;
  let restMs = SETTLE_MS;
  let found = false;

  function noticeChange() {
    looks = 0;
    timer ||= setTimeout(() => {
      timer = 0;
      onChange();
    }, restMs);
  }

  const observer = new MutationObserver((records) => records.every(addsOurs) || noticeChange());
  // Embedded comments often load only when the reader scrolls to them.
  document.addEventListener("scrollend", () => found || noticeChange(), { signal, capture: true });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    clearTimeout(timer);
    clearTimeout(secondLook);
  });

  return {
    /**
     * @param {(Document | ShadowRoot)[]} roots
     * @param {number} tookMs
     * @param {boolean} foundThread
     */
    scanned(roots, tookMs, foundThread) {
      for (const root of roots) observer.observe(root, CHANGES);
      restMs = Math.min(Math.max(SETTLE_MS, REST_PER_SCAN * tookMs), LONGEST_REST_MS);
      found = foundThread;
      clearTimeout(secondLook);
      if (!found && looks < SECOND_LOOKS_MS.length) secondLook = setTimeout(onChange, SECOND_LOOKS_MS[looks++]);
    },
  };
}
