/** The server's HTTP API. It uses no extension API, so a page that the server hosts can use it as its transport. */

import { Failure } from "./failure.js";

/** @import { Evidence, ForecasterRecord, Receipt, Transport } from "./types.js" */

// Chrome stops a service worker whose request takes 30 seconds.
const TIMEOUT_MS = 20_000;

/** @param {string} text */
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");

/**
 * @param {Response} response
 * @param {string | undefined} said The server's own explanation.
 */
function failureOf({ status, headers }, said) {
  const message = sentence(said ?? `the server answered ${status}; check its address`);
  const retryMs = 1000 * Number(headers.get("Retry-After")) || 0;
  if (status === 401) return new Failure("unpaired", "The server no longer knows this browser. Pair it again.");
  if (status === 413) return new Failure("refused", said ? message : "This page is too large for the server's proxy.");
  // A proxy's answer, or a server that is set up for another address, is no verdict on the request itself.
  if (!said || status === 400 || status === 403) return new Failure("unreachable", message, retryMs);
  if (status === 429 || status >= 500) return new Failure("busy", message, retryMs);
  return new Failure(status === 404 ? "missing" : "refused", message);
}

/**
 * @param {string} server
 * @param {string} [token]
 */
export function connect(server, token) {
  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  async function request(method, path, body) {
    const response = await fetch(`${server}/api/v1${path}`, {
      method,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      credentials: "omit",
      redirect: "error",
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new Failure(
        "unreachable",
        `The server at ${new URL(server).host} does not answer. Check that it is running.`,
      );
    });
    if (response.status === 204) return null;
    const reply = await response.json().catch(() => null);
    if (response.ok && reply) return reply;
    throw failureOf(response, reply?.message);
  }

  /** @param {string} key */
  const threadPath = (key) => `/threads/${encodeURIComponent(key)}`;

  /** @type {Transport} */
  const transport = {
    sendThread: (snapshot) => request("POST", "/threads", snapshot),
    pollThread: (key) => request("GET", threadPath(key)),
    attachQuestion: (key, question) => request("PUT", `${threadPath(key)}/question`, question),
    drawTip: (key, exclude) => request("POST", `${threadPath(key)}/tips`, { exclude }),
    /** @type {(evidence: Evidence) => Promise<Receipt>} */
    async record({ event, thread }) {
      const key = typeof thread === "string" ? thread : (await transport.sendThread(thread)).thread;
      const [{ status, message }] = (await request("POST", "/events", { events: [{ ...event, thread: key }] })).results;
      return { status, message: message && sentence(message) };
    },
  };

  return {
    ...transport,
    /** @type {(code: string) => Promise<{token: string, notice: string}>} */
    pair: (code) => request("POST", "/pair", { code }),
    /** @type {() => Promise<{name: string, notice: string}>} */
    me: () => request("GET", "/me"),
    /** @type {() => Promise<ForecasterRecord>} */
    myRecord: () => request("GET", "/me/record"),
    /** @type {() => Promise<object>} */
    exportMe: () => request("GET", "/me/export"),
    /** @type {() => Promise<null>} */
    deleteMe: () => request("DELETE", "/me"),
  };
}
