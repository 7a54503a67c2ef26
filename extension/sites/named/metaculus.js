import { address, article, attribute, own, text } from "../fields.js";
import { asksYesOrNo, choiceOf } from "../questions.js";
import { plainText } from "../text.js";

/** @import { Scope, Site } from "../types.js" */

const BODY = ".markdown-editor-read .mdx-content-editable";
const AUTHOR = 'a[href^="/accounts/profile/"]';
const title = text("h1");

/**
 * The date beside "Closes" or "Closed" in the question's details.
 * @param {Scope} page
 */
const closingTime = (page) =>
  [...page.element.querySelectorAll("relative-time:not(#comments *)")]
    .find((time) => /^Close[sd]/.test(time.closest("div")?.textContent?.trim() ?? ""))
    ?.getAttribute("datetime");

/** @type {Site} */
export default {
  markers: [".markdown-editor-read", 'meta[content="@metaculus"]'],
  comment: {
    selector: '#comments div[id^="comment-"]',
    // A folded comment shows a one-line summary in the same kind of element.
    body: `${BODY}:not(.line-clamp-1 *)`,
    byline: ':has(> a[href^="#comment-"])',
    id: own("id", /^comment-(\d+)$/),
    author: text(AUTHOR),
    time: attribute('a[href^="#comment-"] relative-time', "datetime"),
    score: text('button:is([aria-label="Upvote"], [aria-label="Downvote"]) + span'),
  },
  thread: {
    id: address(/^\/(?:questions|notebooks|c\/[^/]+)\/(\d+)/),
    title,
    text: article(`${BODY}:not(#comments *)`),
    author: text(`${AUTHOR}:not(#comments *, header *, nav *)`),
    question: (page) => {
      if (address(/^\/(notebooks)/)(page)) return null;
      const rows = [...page.element.querySelectorAll("tr:has(.rc-slider) > th")].map(plainText);
      const isYesOrNo =
        page.find('.rc-slider-handle[aria-valuemax="99.9"]:not(tr *, #comments *)') || asksYesOrNo(title(page));
      // Rows under "Will…?" are a group of separate questions, not a choice.
      const isGroup = rows.length > 0 && /^Will\b/.test(title(page) ?? "");
      const choice = rows.length > 1 ? choiceOf(rows) : isYesOrNo && { options: null };
      return choice && !isGroup ? { ...choice, closes: closingTime(page) } : null;
    },
  },
};
