/** Tells the reader what became of a rating or forecast. */

import { h, say } from "./elements.js";
import { sameForecast } from "./probabilities.js";

/** @import { Action } from "../../api/types.js" */
/** @import { Session } from "../session.js" */

const WAITING = "Kept in this browser until the server is back.";

/** @param {Session} session */
export function savingNote(session) {
  const element = h("p", { class: "saving", role: "status" });
  let outageSeen = false;
  /** @type {number[] | null} The forecast that the note is about. */
  let forecast = null;
  return {
    element,

    /**
     * @param {Action} action
     * @param {string} done What to say once the server has it.
     * @returns {Promise<boolean>} False if it was refused.
     */
    async save(action, done) {
      forecast = null;
      say(element, "Saving…");
      const { status, message } = await session.record(action);
      const refused = status === "rejected";
      outageSeen = session.state !== "ready";
      forecast = action.type === "forecast" && !refused ? action.probabilities : null;
      element.classList.toggle("problem", refused);
      say(element, refused ? `Not saved. ${message}` : status === "waiting" ? WAITING : done);
      return !refused;
    },

    draw() {
      if (forecast && !sameForecast(forecast, session.myForecast)) {
        forecast = null;
        say(element, "");
      }
      if (session.state !== "ready") outageSeen = true;
      else if (outageSeen && element.textContent === WAITING) say(element, "");
    },
  };
}

/** @typedef {ReturnType<typeof savingNote>} SavingNote */
