import { address, article, attribute, either, has, onFirstPage, own, text } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const BODY = ".message-body .bbWrapper";

/**
 * The bar names up to three people, then says "and 12 others".
 * @type {Field}
 */
function reactions({ find }) {
  const bar = find(".reactionsBar");
  if (!bar) return null;
  const names = bar.querySelectorAll("bdi");
  const others = /\d+/.exec(names[names.length - 1]?.nextSibling?.textContent ?? "")?.[0] ?? 0;
  return String(names.length + Number(others));
}

/** @type {Site} */
export default {
  markers: ["#XF", ".message--post"],
  comment: {
    selector: ".message--post, .message--article",
    body: BODY,
    byline: ".message-attribution-main, .message-attribution:not(:has(.message-attribution-main))",
    omit: ".bbCodeBlock-expandLink, .bbCodeBlock--code > .bbCodeBlock-title",
    id: own("data-content", /^post-(\d+)/),
    parent: attribute("blockquote .bbCodeBlock-sourceJump", "href", /id=(\d+)/),
    author: own("data-author"),
    time: attribute(".message-attribution time", "datetime"),
    likes: reactions,
    score: attribute(".js-voteCount", "data-score"),
  },
  thread: {
    id: either(attribute("html", "data-content-key", /^thread-(\d+)/), address(/threads\/(?:[^/]*\.)?(\d+)/)),
    title: text(".p-title-value"),
    text: onFirstPage(article(BODY)),
    author: either(text(".p-description .username"), onFirstPage(attribute(".message--post", "data-author"))),
    time: attribute(".p-description time", "datetime"),
    viewer: text(".p-navgroup-link--user .p-navgroup-linkText"),
    private: has('html[data-template^="conversation"], .message--conversationMessage'),
  },
};
