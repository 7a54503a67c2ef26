/** Spreads changes over frames, so that neither our script nor the layout that it causes holds the page up. */

const SLICE_MS = 8;
const SLICE_CHANGES = 48;
const HIDDEN_FRAME_MS = 100;

/** Resolves in a task of its own after the next frame. A hidden tab draws none, so a timer stands in. */
export function nextFrame() {
  return new Promise((resolve) => {
    setTimeout(resolve, document.hidden ? 0 : HIDDEN_FRAME_MS);
    requestAnimationFrame(() => setTimeout(resolve));
  });
}

/**
 * @param {Iterable<unknown>} changes A generator that yields after each change to the page.
 * @param {AbortSignal} signal
 */
export async function paced(changes, signal) {
  const steps = changes[Symbol.iterator]();
  while (!signal.aborted) {
    const until = performance.now() + SLICE_MS;
    const most = document.hidden ? Infinity : SLICE_CHANGES;
    for (let made = 0; made < most && performance.now() < until; made++) if (steps.next().done) return;
    await nextFrame();
  }
}
