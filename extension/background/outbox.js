/**
 * Ratings, forecasts and readings wait in extension storage until the server has answered for them.
 * Whatever is interrupted is sent again, and the server knows an event that it has seen by its id.
 */

import { Failure } from "../api/failure.js";
import { pairedServer } from "./pairing.js";

/** @import { Evidence, Receipt } from "../api/types.js" */

/** @typedef {{outbox: Evidence[], refusals: string[]}} Stored */

const RETRY_ALARM = "outbox";
const REFUSALS_KEPT = 5;

/** @returns {Promise<Stored>} What waits, and why the server turned down the last few that had waited. */
export const readOutbox = () => chrome.storage.local.get({ outbox: [], refusals: [] });

/** An alarm outlives the service worker, which a timer would not. It does not outlive the browser. */
export const retryUntilDelivered = () => chrome.alarms.create(RETRY_ALARM, { periodInMinutes: 0.5 });

/** @param {(stored: Stored) => Partial<Stored>} change */
const update = (change) =>
  navigator.locks.request("outbox", async () => {
    const changed = change(await readOutbox());
    if (changed.outbox?.length) await retryUntilDelivered();
    await chrome.storage.local.set(changed);
    if (changed.outbox?.length === 0) await chrome.alarms.clear(RETRY_ALARM);
  });

/** What waits was meant for one reader on one server, so it must not outlive the pairing. */
export const emptyOutbox = () => update(() => ({ outbox: [], refusals: [] }));

export const dismissRefusals = () => update(() => ({ refusals: [] }));

/**
 * @param {Evidence} evidence
 * @returns {Promise<Receipt>}
 */
async function deliver(evidence) {
  try {
    return await (await pairedServer()).record(evidence);
  } catch (error) {
    const failure = Failure.from(error);
    return {
      status: failure.temporary || failure.kind === "unpaired" ? "waiting" : "rejected",
      message: failure.message,
    };
  }
}

/** @type {Map<string, Receipt | null>} By event id, for as long as a page waits to hear. */
const awaited = new Map();

/** Sends in order, and stops at the first that has to wait. */
export function flush() {
  return navigator.locks.request("flush", async () => {
    for (let next; (next = (await readOutbox()).outbox[0]);) {
      const { id, type } = next.event;
      const receipt = await deliver(next);
      if (receipt.status === "waiting") return;
      const unheard = receipt.status === "rejected" && type !== "reading" && !awaited.has(id);
      if (awaited.has(id)) awaited.set(id, receipt);
      await update(({ outbox, refusals }) => ({
        outbox: outbox.filter(({ event }) => event.id !== id),
        refusals: unheard ? [...refusals, `A ${type}: ${receipt.message}`].slice(-REFUSALS_KEPT) : refusals,
      }));
    }
  });
}

/**
 * @param {Evidence} evidence
 * @returns {Promise<Receipt>}
 */
export async function record(evidence) {
  const { id } = evidence.event;
  await pairedServer();
  awaited.set(id, null);
  try {
    await update(({ outbox }) => ({ outbox: [...outbox, evidence] }));
    await flush();
    return awaited.get(id) ?? { status: "waiting" };
  } finally {
    awaited.delete(id);
  }
}

/** @param {string} identity */
export async function waiting(identity) {
  const { outbox } = await readOutbox();
  return outbox.filter((evidence) => evidence.identity === identity).map(({ event }) => event);
}
