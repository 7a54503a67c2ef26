/** The overlay. It uses no extension API: whatever talks to the server is handed in as a transport. */

import { identityOf } from "../api/snapshot.js";
import { findRoots, findThread } from "../sites/index.js";
import { nextFrame, nextTask } from "./page/pacing.js";
import { watchPage } from "./page/watching.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";
import { loadStyles, removeLeftovers } from "./views/shadow.js";
import { stateOf } from "./wording.js";

/** @import { Transport } from "../api/types.js" */
/** @import { Thread } from "../sites/types.js" */

/** @type {Promise<unknown>} Any overlay that ran here before has put the page back when this resolves. */
let restored = Promise.resolve();

/**
 * How many comments are still the same nodes with the same text.
 * @param {Thread} found
 * @param {Thread} before
 */
function lingering(found, before) {
  const old = new Map(before.comments.map(({ body, text }) => [body, text]));
  return found.comments.filter(({ body, text }) => old.get(body) === text).length;
}

/**
 * @param {Document} document
 * @param {Transport} transport
 * @param {string | null} [viewer] The reader's name, for a page that does not show it.
 * @returns {{stop: () => Promise<unknown>, describe: () => string | null}} `stop` leaves the page as it was.
 */
export function startOverlay(document, transport, viewer = null) {
  const running = new AbortController();
  const { signal } = running;
  /** @type {Thread | null} */
  let thread = null;
  /** @type {Reader | null} */
  let reader = null;
  let stale = true;
  let due = false;
  let working = true;

  /** @param {Thread | null} found */
  function follow(found) {
    const moved = !found || !thread || identityOf(found) !== identityOf(thread);
    // In in-page navigation the address and the marks of privacy change first, and the old comments linger.
    const old = found && thread ? lingering(found, thread) : 0;
    if (moved && old && old === found?.comments.length && !found.private) return;
    thread = found && old && thread?.private ? { ...found, private: true } : found;
    if (moved || thread?.private) leave();
    if (!thread || thread.private) return;
    if (reader) reader.session.see(thread);
    else reader = new Reader(document, new Session(thread, transport, update), { transport, update, stop });
  }

  function leave() {
    if (reader) restored = Promise.all([restored, reader.leave()]);
    reader = null;
  }

  /** Scans and draws take turns, so that a scan never meets a half-sorted page. */
  async function update() {
    due = true;
    if (working) return;
    working = true;
    try {
      while (due && !signal.aborted) {
        if (stale) await scan();
        await nextFrame();
        due = stale;
        await reader?.draw();
      }
    } finally {
      working = false;
    }
  }

  async function scan() {
    await restored;
    await nextTask();
    if (signal.aborted) return;
    stale = false;
    const started = performance.now();
    const found = findThread(document);
    watcher.scanned(findRoots(document), performance.now() - started, found !== null);
    await nextTask();
    if (!signal.aborted) follow(found && { ...found, viewer: found.viewer ?? viewer });
  }

  function stop() {
    running.abort();
    leave();
    return restored;
  }

  const watcher = watchPage(document, signal, () => {
    stale = true;
    update();
  });

  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve, { signal });
    else resolve(null);
  });
  Promise.all([parsed, loadStyles()]).then(() => {
    if (signal.aborted) return;
    removeLeftovers(findRoots(document));
    working = false;
    update();
  });

  return {
    stop,
    describe: () => (thread?.private ? "A private page: nothing is sent" : reader && stateOf(reader.session)),
  };
}
