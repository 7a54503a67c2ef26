/** Pairing: the first thing that a new reader sees. */

import { connect } from "../api/client.js";
import { Failure } from "../api/failure.js";
import { emptyOutbox } from "../background/outbox.js";
import { savePairing } from "../background/pairing.js";
import { form, h, say } from "../overlay/views/elements.js";
import { lossWarning, problemNote, section } from "./frame.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/;

/**
 * Takes whatever names the server: a bare host, or any of its pages' addresses.
 * @param {string} typed
 */
function serverAddress(typed) {
  const text = typed.trim();
  const url = URL.parse(text.includes("://") ? text : `${LOOPBACK.test(text) ? "http" : "https"}://${text}`);
  return url && /^https?:$/.test(url.protocol) ? url.origin : null;
}

/** @param {string} [earlierServer] */
export function pairingForm(earlierServer) {
  // A package names the server that it was downloaded from.
  const suggested = serverAddress(earlierServer ?? chrome.runtime.getManifest().homepage_url ?? "");
  const plain = { type: "text", required: true, autocomplete: "off", spellcheck: "false" };
  const code = h("input", { ...plain, class: "code", placeholder: "XXXX-XXXX-XXXX", autofocus: true });
  const address = h("input", { ...plain, value: suggested, input: followAddress });
  const startPage = h("a", { target: "_blank", rel: "noreferrer" }, "your server’s start page");
  const unencrypted = h("p", { class: "problem", role: "status" });
  const submit = h("button", { type: "submit", class: "primary" }, "Pair");
  const problem = problemNote();

  function followAddress() {
    const server = serverAddress(address.value);
    if (server) startPage.href = server;
    const exposed = server?.startsWith("http:") && !LOOPBACK.test(new URL(server).host);
    say(unencrypted, exposed ? "Without https, others on the network can read what you send." : "");
  }

  async function pair() {
    const server = serverAddress(address.value);
    if (!server) throw new Failure("refused", `That is not a web address. Write it like ${suggested}.`);
    // A code works once, so a double click must not spend it twice.
    submit.disabled = true;
    try {
      const lost = await lossWarning();
      if (lost && !confirm(`Pair again, as a new reader? ${lost}`)) return;
      const { token, notice } = await connect(server).pair(code.value.trim());
      await emptyOutbox();
      await savePairing({ server, token, notice });
    } finally {
      submit.disabled = false;
    }
  }

  followAddress();
  return section(
    "Pair with your server",
    h("p", {}, "A Readworthy server scores the comments. Get a pairing code from ", startPage, ", or from its owner."),
    form(
      problem.guard(pair),
      h("label", {}, "Pairing code", code),
      h("label", {}, "Server address", address),
      unencrypted,
      h(
        "div",
        { class: "notice" },
        h("h3", {}, "What the server’s owner can see"),
        h(
          "p",
          {},
          "The address and comments of each thread that you open on a site that you have turned on, and your ratings " +
            "and forecasts. Once you forecast on a thread, also which of its comments you read. Nothing is sent from " +
            "other sites, private windows or private messages, and never what you type into a page.",
        ),
      ),
      problem.element,
      h("div", { class: "actions" }, submit),
    ),
  );
}
