/** The reader's name on sites whose pages do not show who is signed in. It never leaves the browser. */

/** @returns {Promise<{names: Record<string, string>}>} */
const readNames = () => chrome.storage.local.get({ names: {} });

/** @param {string | null} site */
export const myNameOn = async (site) => (site && (await readNames()).names[site]) || null;

/**
 * @param {string} site
 * @param {string} name Empty to forget it.
 */
export async function saveMyName(site, name) {
  const { names } = await readNames();
  if (name) names[site] = name;
  else delete names[site];
  await chrome.storage.local.set({ names });
}
