import { address, article, attribute, either, has, own, text, unsortable } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const ANCHORS = ["issuecomment-", "gistcomment-", "discussioncomment-", "pullrequestreview-", "discussion_r"];
const ANCHOR = new RegExp(`^((?:${ANCHORS.join("|")})\\d+)$`);

/**
 * @param {string} name
 * @param {string} emoji
 * @returns {Field}
 */
const reaction = (name, emoji) =>
  text(`button[value^="${name}"]:not([role^=menuitem]), button[aria-label^="${emoji}"]`);

/**
 * Issues, pull requests and discussions share one series of numbers.
 * @type {Field}
 */
const numbered = (page) =>
  address(/^\/([^/]+\/[^/]+\/(?:issues|pull|discussions)\/\d+)/)(page)
    ?.replace(/\/\w+\/(\d+)$/, "#$1")
    .toLowerCase();

/** @type {Site} */
export default {
  markers: ['meta[name^="octolytics"]', ".react-issue-comment", ".js-comment-container"],
  threadsOnly: true,
  comment: {
    selector: ".react-issue-comment, .js-comment-container, .review-comment",
    body: "[data-testid=markdown-body], .js-comment-body:not(.js-preview-body)",
    byline: ":has(> [data-testid=avatar-link]), :has(> strong > a.author)",
    omit: ".email-hidden-toggle, .email-hidden-reply, .email-signature-reply",
    id: either(own("id", ANCHOR), attribute(ANCHORS.map((start) => `[id^="${start}"]`).join(), "id", ANCHOR)),
    author: text("[data-testid=avatar-link], a.author"),
    time: attribute("relative-time", "datetime"),
    likes: reaction("THUMBS_UP", "👍"),
    dislikes: reaction("THUMBS_DOWN", "👎"),
    // Each comment is a row of a timeline, among events that would lose their place.
    block: unsortable,
  },
  thread: {
    id: either(numbered, address(/^\/(?:[^/]+\/)?([\da-f]{20,32})\b/)),
    title: text("[data-testid=issue-title], .js-issue-title"),
    text: article(
      '[data-testid=issue-body] .markdown-body, [id^="issue-"] .js-comment-body, .gist-content .markdown-body',
    ),
    author: text('[data-testid=issue-body-header-author], [id^="issue-"] a.author, .gisthead .author'),
    time: attribute('[data-testid=issue-body] relative-time, [id^="issue-"] relative-time', "datetime"),
    viewer: attribute("meta[name=user-login]", "content"),
    private: has('meta[name^="octolytics-dimension"][name$="public"][content=false], .gisthead h1 .Label'),
  },
};
