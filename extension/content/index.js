/** Runs the overlay in a page for as long as its site is on, with the background as its transport. */

import { Failure } from "../api/failure.js";
import { startOverlay } from "../overlay/index.js";

/** @import { Transport } from "../api/types.js" */

const ORPHAN_CHECK_MS = 1000;

/** @type {ReturnType<typeof startOverlay> | undefined} */
let overlay;
let orphanCheck = 0;

/**
 * @param {string} call
 * @returns {(...args: unknown[]) => Promise<any>}
 */
const background =
  (call) =>
  async (...args) => {
    const send = async () => chrome.runtime.sendMessage({ call, args });
    // The browser may stop the background in mid-answer; asking again starts it, and events carry their own ids.
    const answer = await send()
      .catch(send)
      .catch(() => null);
    if (!answer) throw new Failure("unreachable", "The extension does not answer. Reload this page.");
    if (answer.off) {
      stop();
      throw new Failure("refused", "Readworthy is off for this site.");
    }
    if (answer.failure) throw new Failure(answer.failure.kind, answer.failure.message, answer.failure.retryMs);
    return answer.value;
  };

/** @type {Required<Transport>} */
const transport = {
  sendThread: background("sendThread"),
  pollThread: background("pollThread"),
  attachQuestion: background("attachQuestion"),
  drawTip: background("drawTip"),
  record: background("record"),
  waiting: background("waiting"),
  openPage: background("openPage"),
  turnOff: background("turnOff"),
};

function stop() {
  clearInterval(orphanCheck);
  overlay?.stop();
  overlay = undefined;
}

async function recheck() {
  const welcome = await background("checkIn")().catch(() => null);
  if (!welcome || overlay) return;
  overlay = startOverlay(document, transport, welcome.viewer);
  // When the extension is reloaded or removed, Chrome leaves this script running and tells it nothing.
  orphanCheck = setInterval(() => chrome.runtime?.id || stop(), ORPHAN_CHECK_MS);
}

chrome.runtime.onMessage.addListener((order, _, respond) => {
  if (order === "describe") {
    // Of all the tab's frames, the one that has the thread answers.
    const description = overlay?.describe();
    if (description) respond(description);
    return;
  }
  if (order === "restart") stop();
  recheck();
});
// A page that comes back from the browser's cache has missed any orders.
addEventListener("pageshow", ({ persisted }) => persisted && recheck());

// A page loaded ahead of time is not one that the reader has opened.
if (Reflect.get(document, "prerendering")) document.addEventListener("prerenderingchange", recheck);
else recheck();
