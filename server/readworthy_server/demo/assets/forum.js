// Starts the real overlay in a page of the simulated forum, as the extension's content script would.

const { token, site, threadId, extension } = document.body.dataset;
const [{ connect }, { startOverlay }] = await Promise.all([
  import(`${extension}api/client.js`),
  import(`${extension}overlay/index.js`),
]);
const api = connect(location.origin, token);

/**
 * The demo's port varies, so its threads are known by the names that they were simulated under.
 * @param {object} snapshot
 */
const named = (snapshot) => ({ ...snapshot, site, thread_id: threadId });

startOverlay(document, {
  ...api,
  /** @param {object} snapshot */
  sendThread: (snapshot) => api.sendThread(named(snapshot)),
  /** @param {{event: object, thread: string | object}} evidence */
  record: ({ event, thread }) => api.record({ event, thread: typeof thread === "string" ? thread : named(thread) }),
});

export {};
