import { address, article, attribute, either, has, own } from "../fields.js";

const subreddit = either(attribute("shreddit-post", "subreddit-name"), address(/^\/r\/([^/]+)/));

/** @type {import("../types.js").Site} */
export default {
  markers: ["shreddit-app", "shreddit-comment"],
  threadsOnly: true,
  comment: {
    selector: "shreddit-comment",
    body: '[slot=comment], [id$="-comment-rtjson-content"]',
    // Only what is inside a slotted element is displayed.
    byline: "[slot=commentMeta] .flex-row, [slot=commentMeta]:not(:has(.flex-row))",
    id: own("thingid", /^t1_(\w+)/),
    parent: own("parentid", /^t1_(\w+)/),
    author: own("author", /^([^[]+)$/),
    time: either(own("created"), attribute("[slot=commentMeta] time", "datetime")),
    score: own("score"),
    // A reply in a numbered slot is shown there wherever its element is.
    block: (comment) => (/-\d+$/.test(comment.slot) ? null : [comment]),
  },
  thread: {
    site: (page) => `reddit.com/r/${subreddit(page)}`,
    id: address(/\/comments\/(\w+)/),
    title: attribute("shreddit-post", "post-title"),
    text: article("shreddit-post [slot=text-body]"),
    author: attribute("shreddit-post", "author"),
    time: attribute("shreddit-post", "created-timestamp"),
    viewer: attribute("after-login-toast-dispatcher", "username"),
    private: has(
      '[subreddit-type="private" i], shreddit-subreddit-header [icon-name^="private"], reddit-page-data[data*=\'"type":"private"\' i]',
    ),
  },
};
