// Live progress, copy buttons and an early size check. Every page also works without this script.

const POLL_MS = 600;

/**
 * Keep a progress panel current, and show the result when the work ends.
 * @param {HTMLElement} panel
 */
async function follow(panel) {
  const stage = /** @type {HTMLElement} */ (panel.querySelector("[role=status]"));
  const bar = /** @type {HTMLProgressElement} */ (panel.querySelector("progress"));
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    let words = "The server is not answering. Still trying…";
    try {
      const reply = await fetch(String(panel.dataset.follow));
      // Signed out, or the thing is gone: the page itself says which.
      if (reply.redirected || reply.status === 404) break;
      const state = await reply.json();
      if (state.finished) break;
      words = state.stage;
      if (state.fraction) bar.value = state.fraction;
      else bar.removeAttribute("value");
    } catch {
      bar.removeAttribute("value");
    }
    if (stage.textContent !== words) stage.textContent = words;
  }
  location.reload();
}

/** @param {HTMLElement} button */
function offerCopy(button) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(String(button.dataset.copy));
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

/**
 * A server may hang up on a file that is far too large, so say so before it is sent.
 * @param {HTMLInputElement} input
 */
function limitSize(input) {
  input.addEventListener("change", () => {
    const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.mostBytes);
    input.setCustomValidity(tooLarge ? "This file is too large to upload. Run readworthy import on it instead." : "");
    input.reportValidity();
  });
}

for (const element of document.querySelectorAll("[data-follow], [data-copy], [data-most-bytes]")) {
  if (element instanceof HTMLInputElement) limitSize(element);
  else if (element instanceof HTMLElement) (element.dataset.follow ? follow : offerCopy)(element);
}
