/** The reader's server and token. Only the background and the extension's own pages import this. */

import { connect } from "../api/client.js";
import { Failure } from "../api/failure.js";

/** @typedef {{server: string, token: string, notice: string}} Pairing */

/** @returns {Promise<Pairing | undefined>} */
export async function currentPairing() {
  return /** @type {{pairing?: Pairing}} */ (await chrome.storage.local.get("pairing")).pairing;
}

/** @param {Pairing} pairing */
export const savePairing = (pairing) => chrome.storage.local.set({ pairing });

export const forgetPairing = () => chrome.storage.local.remove("pairing");

export async function pairedServer() {
  const pairing = await currentPairing();
  if (!pairing) throw new Failure("unpaired", "Pair this browser with a Readworthy server to see scores.");
  return connect(pairing.server, pairing.token);
}
