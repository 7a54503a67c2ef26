import { address, article, attribute, has, orZero, text, unsortable } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const PERMALINK = "#published-time-text a, .published-time-text a";
const video = address(/(?:[?&]v=|\/shorts\/|\/live\/)([\w-]+)/);

/**
 * The last video's comments stay in the page for a while after navigation.
 * @type {Field}
 */
function commentId(comment) {
  const link = attribute(PERMALINK, "href")(comment) ?? "";
  return link.includes(video(comment) ?? "/post/") ? /[?&]lc=([\w.-]+)/.exec(link)?.[1] : null;
}

/** @type {Site} */
export default {
  markers: ["ytd-app", "ytd-comment-thread-renderer"],
  threadsOnly: true,
  comment: {
    selector: "ytd-comment-view-model, ytd-comment-renderer",
    body: "#content-text",
    byline: "#header-author, :has(> #published-time-text)",
    keepsNewlines: true,
    id: commentId,
    // A reply's id is its parent's, a dot, and its own.
    parent: (comment) => commentId(comment)?.split(".")[0],
    author: text("#author-text"),
    byOp: has("ytd-author-comment-badge-renderer[creator]"),
    time: text(PERMALINK),
    likes: orZero(text("#vote-count-middle")),
    block: unsortable,
  },
  thread: {
    id: video,
    title: text("ytd-watch-metadata h1"),
    text: article("ytd-watch-metadata #description-inline-expander"),
    private: has(
      'ytd-watch-metadata :is([aria-label="Private"], [aria-label="Unlisted"], [aria-label="Members only"])',
    ),
  },
};
