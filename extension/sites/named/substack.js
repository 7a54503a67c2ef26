import { address, article, attribute, orZero, text } from "../fields.js";

const PERMALINK = 'a[href*="/comment/"][title]';

/** @type {import("../types.js").Site} */
export default {
  markers: [".comment > .comment-anchor", ".available-content"],
  comment: {
    selector: "div.comment",
    box: "[role=article]",
    body: ".comment-body",
    byline: `:has(> ${PERMALINK})`,
    omit: ".show-all-toggle",
    id: attribute(".comment-anchor", "id", /^comment-(\d+)/),
    author: attribute("[role=article]", "aria-label", /^Comment by (.+)/),
    time: attribute(PERMALINK, "title"),
    likes: (comment) => comment.find(".like-button") && orZero(text(".like-button", /(\d[\d,.]*K?)/))(comment),
  },
  thread: {
    id: address(/\/p\/([^/?]+)/),
    title: text("h1.post-title"),
    text: article(".available-content"),
    author: attribute("meta[name=author]", "content"),
    time: attribute(".post-header time", "datetime"),
  },
};
