/** The reader's rating of one comment. */

import { counted } from "../wording.js";
import { button, h } from "./elements.js";

/** @import { Session } from "../session.js" */
/** @import { SavingNote } from "./saving.js" */

/**
 * @param {Session} session
 * @param {SavingNote} note
 * @param {{comment_id: string, tip?: number}} about
 */
export function starControl(session, note, about) {
  /** @param {number | null} stars */
  const rate = (stars) => note.save({ type: "rating", stars, ...about }, stars ? "Rating saved." : "Rating removed.");

  const stars = [1, 2, 3, 4, 5].map((count) =>
    button("☆", () => rate(count), { "aria-label": counted(count, "star") }),
  );
  const undo = button(
    "Undo",
    () => {
      stars[0].focus();
      rate(null);
    },
    { class: "link", "aria-label": "Undo rating" },
  );
  const element = h(
    "div",
    { class: "rating", role: "group", "aria-label": "Your rating" },
    h("h3", {}, "Your rating"),
    h("span", { class: "stars" }, ...stars),
    undo,
  );

  function draw() {
    const mine = session.myRating(about.comment_id) ?? 0;
    stars.forEach((star, index) => {
      star.textContent = index < mine ? "★" : "☆";
      star.classList.toggle("lit", index < mine);
      star.ariaPressed = String(index + 1 === mine);
    });
    undo.hidden = !mine;
  }

  draw();
  return { element, draw };
}
