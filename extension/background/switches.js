/** Which sites are on. A site is on when the reader has chosen it and the browser grants access to it. */

/** Disqus shows a site's comments in a frame of its own, which is read only inside a site that is on. */
export const DISQUS = {
  site: "https://disqus.com/*",
  frames: "https://disqus.com/embed/comments/*",
  marker: '#disqus_thread, iframe[src*="disqus.com/embed/comments"]',
};

const LOADER = "content/loader.js";

/**
 * A match pattern. It has no port, because Firefox rejects one.
 * @param {string | undefined} address
 */
export function siteOf(address) {
  const url = URL.parse(address ?? "");
  return url && /^https?:$/.test(url.protocol) ? `${url.protocol}//${url.hostname}/*` : null;
}

/** @param {string} site */
export const nameOf = (site) => site.replace(/^https:\/\/|\/\*$/g, "");

/** @param {string} site */
export const isGranted = (site) => chrome.permissions.contains({ origins: [site] });

/** @returns {Promise<{sites: string[]}>} */
const readChosen = () => chrome.storage.local.get({ sites: [] });

/**
 * @param {string} site
 * @param {boolean} chosen
 */
const choose = (site, chosen) =>
  navigator.locks.request("sites", async () => {
    const others = (await readChosen()).sites.filter((other) => other !== site);
    await chrome.storage.local.set({ sites: chosen ? [...others, site].sort() : others });
  });

export async function sitesOn() {
  const { sites } = await readChosen();
  const granted = await Promise.all(sites.map(isGranted));
  return sites.filter((_, index) => granted[index]);
}

/** @param {string | null} site */
export const isOn = async (site) => site !== null && (await readChosen()).sites.includes(site) && isGranted(site);

/**
 * Call it straight from a click. The browser's prompt may close the popup, so the choice is stored meanwhile.
 * @param {string} site
 * @param {string[]} [embedded] Other sites whose frames hold its comments.
 */
export async function turnOn(site, embedded = []) {
  await Promise.all([choose(site, true), chrome.permissions.request({ origins: [site, ...embedded] })]);
  if (!(await isGranted(site))) await choose(site, false);
}

/** @param {string} site */
export async function turnOff(site) {
  await choose(site, false);
  // The browser refuses to take back what an administrator's policy granted; the site is off all the same.
  await chrome.permissions.remove({ origins: [site] }).catch(() => false);
}

/** @param {chrome.runtime.MessageSender} sender */
export async function mayRead({ tab, frameId, url }) {
  if (!tab || tab.incognito) return false;
  if (frameId === 0) return isOn(siteOf(url));
  const embedded = url?.startsWith(DISQUS.frames.slice(0, -1)) && (await isGranted(DISQUS.site));
  return (await isOn(siteOf(tab.url))) && (embedded || isOn(siteOf(url)));
}

/** @param {"recheck" | "restart"} order */
export async function tellTabs(order) {
  // Most tabs have no listener, and a frozen one would never answer.
  for (const { id } of await chrome.tabs.query({})) if (id) chrome.tabs.sendMessage(id, order).catch(() => {});
}

/** Makes future pages, and those already open, follow the switches. */
export function applySwitches() {
  return navigator.locks.request("content scripts", async () => {
    const sites = await sitesOn();
    await chrome.scripting.unregisterContentScripts();
    await tellTabs("recheck");
    if (!sites.length) return;
    const matches = (await isGranted(DISQUS.site)) ? [...sites, DISQUS.frames] : sites;
    // Starting early lets the modules load while the page does.
    await chrome.scripting.registerContentScripts([
      { id: "overlay", js: [LOADER], matches, allFrames: true, runAt: "document_start" },
    ]);
    for (const { id } of await chrome.tabs.query({ url: sites })) {
      // A tab may be closing, or showing an error page.
      if (id)
        chrome.scripting.executeScript({ target: { tabId: id, allFrames: true }, files: [LOADER] }).catch(() => {});
    }
  });
}
