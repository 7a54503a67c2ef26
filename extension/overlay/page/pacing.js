/** Spreads changes over frames, so that neither our script nor the layout that it causes holds the page up. */

/** A frame that is out of sight draws rarely, so a timer stands in. */
const LONGEST_FRAME_MS = 100;

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Resolves in a task of its own after the next frame. A hidden tab draws none, and its timers are slow. */
export async function nextFrame() {
  if (document.hidden) return;
  await new Promise((resolve) => {
    setTimeout(resolve, LONGEST_FRAME_MS);
    requestAnimationFrame(resolve);
  });
  await nextTask();
}

/**
 * Slices are counted rather than timed: each frame has a high fixed cost, so a busy machine needs no more of them.
 * @param {Iterable<unknown>} changes A generator that yields after each change to the page.
 * @param {number} perFrame
 * @param {AbortSignal} [signal]
 */
export async function paced(changes, perFrame, signal) {
  const steps = changes[Symbol.iterator]();
  const pause = () => (document.hidden ? nextTask() : nextFrame());
  let made = 0;
  while (!signal?.aborted && !steps.next().done) {
    if (++made % perFrame === 0) await pause();
  }
  // Whatever comes next gets a frame of its own.
  if (made % perFrame) await pause();
}
