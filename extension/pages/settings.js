/** The reader's server, the sites that are on, and their data. */

import { Failure } from "../api/failure.js";
import { dismissRefusals, emptyOutbox, flush, readOutbox } from "../background/outbox.js";
import { currentPairing, forgetPairing, pairedServer } from "../background/pairing.js";
import { DISQUS, isGranted, nameOf, sitesOn, turnOff } from "../background/switches.js";
import { button, fill, h, say } from "../overlay/views/elements.js";
import { counted } from "../overlay/wording.js";
import { lossWarning, main, problemNote, section, trouble } from "./frame.js";
import { pairingForm } from "./pair.js";

/** @import { Pairing } from "../background/pairing.js" */

const siteList = h("div", { class: "stack" });
const outboxNote = h("div", { class: "stack" });

async function unpair() {
  await emptyOutbox();
  await forgetPairing();
}

async function exportData() {
  await flush();
  const data = await (await pairedServer()).exportMe();
  const url = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }));
  h("a", { href: url, download: "readworthy-data.json" }).click();
}

async function deleteData() {
  if (!confirm("Delete all your ratings, forecasts and readings from the server? This cannot be undone.")) return;
  await (await pairedServer()).deleteMe();
  await unpair();
  main.prepend(
    h("p", { class: "notice", role: "status" }, "Your data is deleted, and this browser is no longer paired."),
  );
}

async function leave() {
  const lost = await lossWarning();
  if (confirm(`Unpair? Your data stays on the server, and only its owner can then delete it. ${lost}`)) await unpair();
}

/** @param {Pairing} pairing */
function serverSection({ server, notice }) {
  const state = h("p", { role: "status" }, "Checking…");
  const element = section(
    "Your server",
    h("p", {}, "Paired with ", h("a", { href: server, rel: "noreferrer" }, new URL(server).host), "."),
    state,
    outboxNote,
    h("div", { class: "notice" }, h("h3", {}, "What its owner can see"), h("p", {}, notice)),
  );
  pairedServer()
    .then((api) => api.me())
    .then(() => say(state, ""))
    .catch((error) => {
      const failure = Failure.from(error);
      state.replaceWith(trouble(h("p", {}, failure.message)));
      if (failure.kind === "unpaired") element.after(pairingForm(server));
    });
  return element;
}

function dataSection() {
  const problem = problemNote();
  return section(
    "Your data",
    h("p", {}, "Take a copy of all that the server holds about you, or have it deleted for good."),
    h(
      "div",
      { class: "buttons" },
      button("Export my data", problem.guard(exportData)),
      button("Delete my data", problem.guard(deleteData)),
      button("Unpair", problem.guard(leave)),
    ),
    problem.element,
  );
}

async function drawSites() {
  const sites = await sitesOn();
  const rows = sites.map((site) => ({ site, name: nameOf(site) }));
  if (!sites.includes(DISQUS.site) && (await isGranted(DISQUS.site))) {
    rows.push({ site: DISQUS.site, name: "Disqus comments inside these sites" });
  }
  const row = (/** @type {{site: string, name: string}} */ { site, name }) =>
    h(
      "li",
      { class: "heading" },
      name,
      button("Turn off", () => turnOff(site), { "aria-label": `Turn off ${name}` }),
    );
  fill(
    siteList,
    h(
      "p",
      { class: sites.length ? "muted" : "next-step" },
      sites.length ? "To add one, open" : "One step left: open",
      " a thread on any forum, press the Readworthy button in the toolbar (it may be under the puzzle piece), and choose ",
      h("strong", {}, "Turn on for this site"),
      ".",
    ),
    rows.length > 0 && h("ul", { class: "rows" }, ...rows.map(row)),
  );
}

async function drawOutbox() {
  const { outbox, refusals } = await readOutbox();
  outboxNote.hidden = !outbox.length && !refusals.length;
  fill(
    outboxNote,
    outbox.length > 0 &&
      h(
        "p",
        { class: "heading" },
        `${counted(outbox.length, "change")} waiting to be sent.`,
        button("Send now", flush),
      ),
    refusals.length > 0 &&
      trouble(
        h("p", {}, "The server turned down some changes that had been waiting."),
        h("ul", {}, ...refusals.map((refusal) => h("li", {}, refusal))),
        button("Dismiss", dismissRefusals),
      ),
  );
}

const content = main.appendChild(h("div", { class: "sections" }));

async function draw() {
  const [pairing, sites] = await Promise.all([currentPairing(), sitesOn(), drawSites(), drawOutbox()]);
  if (pairing) fill(main, content);
  fill(
    content,
    pairing ? serverSection(pairing) : pairingForm(),
    (pairing || sites.length > 0) && section("Sites", siteList),
    pairing && dataSection(),
  );
}

chrome.storage.local.onChanged.addListener(({ pairing, sites }) =>
  pairing ? draw() : sites ? drawSites() : drawOutbox(),
);
chrome.permissions.onAdded.addListener(drawSites);
chrome.permissions.onRemoved.addListener(drawSites);
draw();
