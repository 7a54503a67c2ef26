/** The toolbar button's popup: the switch for the current site. */

import { Failure } from "../api/failure.js";
import { myNameOn, saveMyName } from "../background/names.js";
import { readOutbox } from "../background/outbox.js";
import { currentPairing, pairedServer } from "../background/pairing.js";
import { DISQUS, isGranted, isOn, nameOf, siteOf, turnOff, turnOn } from "../background/switches.js";
import { button, fill, form, h, say } from "../overlay/views/elements.js";
import { counted } from "../overlay/wording.js";
import { main, trouble } from "./frame.js";

const DESCRIBE_MS = 500;

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab.id ?? chrome.tabs.TAB_ID_NONE;
const site = siteOf(tab.url);
const pageState = h("p", { role: "status" });
const siteSwitch = h("div", { class: "stack" });

const pairButton = () => button("Pair with a server", () => chrome.runtime.openOptionsPage(), { class: "primary" });

/** Opening the popup lets us look at this one tab, so a single prompt can cover the site and its Disqus frame. */
async function needsDisqus() {
  if (await isGranted(DISQUS.site)) return false;
  const frames = await chrome.scripting
    .executeScript({
      target: { tabId },
      injectImmediately: true,
      func: (marker) => document.querySelector(marker) !== null,
      args: [DISQUS.marker],
    })
    .catch(() => []);
  return frames.some(({ result }) => result);
}

async function describePage() {
  const description = await chrome.tabs.sendMessage(tabId, "describe").catch(() => null);
  say(pageState, `On. ${description ?? "No comments found on this page"}`.replace(/(?<!…)$/, "."));
}

/** @param {string} site */
async function nameForm(site) {
  const name = h("input", { type: "text", value: await myNameOn(site), autocomplete: "off" });
  const note = h("p", { class: "muted", role: "status" }, "Keeps you from rating your own comments. It is never sent.");
  const save = () => saveMyName(site, name.value.trim()).then(() => say(note, "Saved."));
  const controls = h("div", { class: "actions" }, h("button", { type: "submit" }, "Save"));
  return h(
    "details",
    {},
    h("summary", {}, "Do you post here?"),
    form(save, h("label", {}, "Your name on this site", name), note, controls),
  );
}

/** @param {string} site */
async function drawSwitch(site) {
  const [on, disqus] = await Promise.all([isOn(site), needsDisqus()]);
  const redraw = () => drawSwitch(site);
  const allow = () => turnOn(site, disqus ? [DISQUS.site] : []).then(redraw);
  if (on) await describePage();
  const toggle = on
    ? button("Turn off for this site", () => turnOff(site).then(redraw))
    : button("Turn on for this site", allow, { class: "primary" });
  fill(
    siteSwitch,
    h("h2", {}, nameOf(site)),
    on ? pageState : h("p", {}, "Off. Turn it on to have your server score this site’s comments."),
    disqus && h("p", { class: "muted" }, "Its comments come from Disqus, which needs permission too."),
    on && disqus && button("Allow Disqus", allow, { class: "primary" }),
    toggle,
    on && (await nameForm(site)),
  );
  toggle.focus();
}

async function checkServer() {
  const { outbox, refusals } = await readOutbox();
  if (outbox.length) main.append(h("p", { class: "muted" }, `${counted(outbox.length, "change")} waiting to be sent.`));
  if (refusals.length) main.append(trouble(h("p", {}, "The server turned down some changes. See Settings.")));
  try {
    await (await pairedServer()).me();
  } catch (error) {
    const failure = Failure.from(error);
    main.append(trouble(h("p", {}, failure.message), failure.kind === "unpaired" && pairButton()));
  }
}

if (!(await currentPairing())) {
  fill(main, h("p", {}, "Not paired yet. Readworthy needs a server to score comments."), pairButton());
} else {
  fill(main, site ? siteSwitch : h("p", {}, "Open a thread on any forum, then come back here to turn Readworthy on."));
  if (site) await drawSwitch(site);
  setInterval(describePage, DESCRIBE_MS);
  await checkServer();
}
