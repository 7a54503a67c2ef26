import { attribute, either, has, own, text } from "../fields.js";

const CONTENT = ".comment-content, .wp-block-comment-content, .comment-text";
const DATE = ".comment-metadata, .commentmetadata, .comment-meta a[href*='#comment-']";

/** @type {import("../types.js").Site} */
export default {
  markers: ['.comment[class*="depth-"]', 'body[class*="postid-"]'],
  comment: {
    selector: '.comment[class*="depth-"]',
    box: "article, .comment-body",
    // Older themes put the paragraphs straight into the box, beside the byline.
    body: `${CONTENT}, .comment-body:not(:has(${CONTENT}))`,
    byline: ".comment-author, .wp-block-comment-author-name",
    omit: `.comment-author, .comment-meta, .reply, .children, .comment-respond, .comment-likes, .comment-awaiting-moderation,
      .jetpack-comment-likes-widget-wrapper`,
    id: either(own("id", /comment-(\d+)$/), attribute('[id*="comment-"]', "id", /comment-(\d+)$/)),
    author: either(
      text(".fn, .comment-name, .comment-author-name, .wp-block-comment-author-name"),
      text(".comment-author"),
    ),
    byOp: ({ element }) => element.matches(".bypostauthor"),
    time: either(attribute("time", "datetime"), text(DATE)),
  },
  thread: {
    id: attribute("body", "class", /\b(?:postid|page-id)-(\d+)/),
    title: text("h1.entry-title, h1.wp-block-post-title"),
    viewer: text("#wp-admin-bar-my-account .display-name"),
    private: has(".hentry.status-private, .post-password-protected"),
  },
};
