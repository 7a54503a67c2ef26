/**
 * The background holds the token and makes every request, because a content script counts as the page,
 * which may not reach loopback. It keeps nothing in memory that it would miss when the browser stops it.
 */

import { Failure } from "../api/failure.js";
import { myNameOn } from "./names.js";
import { flush, readOutbox, record, retryUntilDelivered, waiting } from "./outbox.js";
import { currentPairing, pairedServer } from "./pairing.js";
import { applySwitches, mayRead, siteOf, tellTabs, turnOff } from "./switches.js";

/** @import { Transport } from "../api/types.js" */

/** The server, once it has heard what was waiting: its reply then shows the reader's own ratings. */
async function caughtUpServer() {
  if ((await readOutbox()).outbox.length) await flush();
  return pairedServer();
}

/**
 * All that a content script can ask for.
 * @param {chrome.runtime.MessageSender} sender
 * @returns {Required<Transport> & {checkIn: () => Promise<{viewer: string | null}>}}
 */
const callsFor = (sender) => ({
  checkIn: async () => ({ viewer: await myNameOn(siteOf(sender.tab?.url)) }),
  sendThread: async (snapshot) => (await caughtUpServer()).sendThread(snapshot),
  pollThread: async (key) => (await caughtUpServer()).pollThread(key),
  attachQuestion: async (key, question) => (await pairedServer()).attachQuestion(key, question),
  drawTip: async (key, exclude) => (await caughtUpServer()).drawTip(key, exclude),
  record,
  waiting,
  async openPage(page) {
    if (page === "record") await chrome.tabs.create({ url: "/pages/record.html" });
    else await chrome.runtime.openOptionsPage();
  },
  async turnOff() {
    const site = siteOf(sender.tab?.url);
    if (site) await turnOff(site);
  },
});

/**
 * @param {{call: keyof ReturnType<typeof callsFor>, args: unknown[]}} message
 * @param {chrome.runtime.MessageSender} sender
 */
async function answer({ call, args }, sender) {
  try {
    if (!(await mayRead(sender))) return { off: true };
    return { value: await Reflect.apply(callsFor(sender)[call], null, args) };
  } catch (error) {
    const { kind, message, retryMs } = Failure.from(error);
    return { failure: { kind, message, retryMs } };
  }
}

/** Session storage is emptied when the browser starts and when the extension is updated or enabled. */
async function resume() {
  if ((await chrome.storage.session.get("resumed")).resumed) return;
  // Where the browser can, it keeps even our own content scripts away from the token.
  await chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" });
  await applySwitches();
  if ((await readOutbox()).outbox.length) await retryUntilDelivered();
  await chrome.storage.session.set({ resumed: true });
  await flush();
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  answer(message, sender).then(respond);
  return true;
});
chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason === "install" && !(await currentPairing())) await chrome.tabs.create({ url: "/pages/settings.html" });
});
// Listening is what makes the browser start us, and so run `resume`.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(flush);
chrome.permissions.onAdded.addListener(applySwitches);
chrome.permissions.onRemoved.addListener(applySwitches);
chrome.storage.local.onChanged.addListener(({ sites, pairing, names }) => {
  if (sites) applySwitches();
  if (pairing || names) tellTabs("restart");
});

resume();
