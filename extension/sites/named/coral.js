import { attribute, canonical, orZero, own, text, unsortable } from "../fields.js";

const INDENT = '[class*="coral-indent-"]';

/** @type {import("../types.js").Site} */
export default {
  markers: ["#coral-shadow-container", ".coral-comment"],
  shadowHost: "#coral-shadow-container",
  comment: {
    selector: '.coral-comment[id^="comment-"]',
    body: ".coral-comment-content",
    byline: ":has(> .coral-comment-timestamp), :has(> .coral-comment-username)",
    id: own("id", /^comment-(.+)/),
    depth: ({ element, find }) =>
      /coral-indent-(\d+)/.exec((find(INDENT) ?? element.closest(INDENT))?.className ?? "")?.[1],
    author: text(".coral-comment-username"),
    time: attribute("time.coral-comment-timestamp, .coral-comment-timestamp time", "datetime"),
    likes: orZero(text(".coral-comment-reactButton", /(\d+)/)),
    block: unsortable,
  },
  thread: {
    // Coral itself knows a story by its canonical address.
    id: canonical(/^(?:https?:\/\/[^/]+)?(\/[^#]*)/),
  },
};
