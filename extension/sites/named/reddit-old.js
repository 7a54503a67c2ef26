import { address, article, attribute, either, has, own, text } from "../fields.js";

const POST = "#siteTable > .thing";
const subreddit = either(attribute(POST, "data-subreddit"), address(/^\/r\/([^/]+)/));

/** @type {import("../types.js").Site} */
export default {
  markers: [".sitetable"],
  comment: {
    selector: ".commentarea .thing.comment",
    box: ".entry",
    body: ".usertext-body > .md",
    byline: ".tagline",
    // A deleted comment keeps its permalink but loses its name.
    id: either(own("data-fullname", /^t1_(\w+)/), own("data-permalink", /(\w+)\/?$/)),
    author: own("data-author"),
    time: attribute(".tagline time", "datetime"),
    score: attribute(".score.unvoted", "title"),
    block: (comment) => {
      const spacer = comment.nextElementSibling;
      return spacer instanceof HTMLElement && spacer.matches(".clearleft") ? [comment, spacer] : [comment];
    },
  },
  thread: {
    site: (page) => `reddit.com/r/${subreddit(page)}`,
    id: address(/\/comments\/(\w+)/),
    title: text(`${POST} a.title`),
    text: article(`${POST} .usertext-body > .md`),
    author: attribute(POST, "data-author"),
    time: attribute(POST, "data-timestamp"),
    viewer: text('#header-bottom-right .user a[href*="/user/"]'),
    private: has('.messages-page, [data-subreddit-type="private"], [data-subreddit-type$="_only"]'),
  },
};
