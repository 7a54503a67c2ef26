import { address, article, attribute, either, has, onFirstPage, own, text } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const BODY = "[data-role=commentContent]";
const NAME = ":is(.ipsEntry__username, .cAuthorPane_author)";
const author = either(text(`${NAME} a`), text(NAME));
const time = attribute('[id^="elComment_"] time', "datetime");

/**
 * Each kind of reaction has its own count.
 * @type {Field}
 */
function reactions(post) {
  if (!post.find(".ipsReact")) return null;
  const counts = text(".ipsReact_reactions")(post)?.match(/\d+/g) ?? [];
  return String(counts.map(Number).reduce((sum, count) => sum + count, 0));
}

/** @type {Site} */
export default {
  markers: [".ipsApp", 'article[id^="elComment_"]'],
  comment: {
    selector: 'article[id^="elComment_"]',
    body: BODY,
    // The first date is in a header that only phones display.
    byline: ".ipsEntry__meta, .ipsComment_meta > :last-child",
    id: own("id", /(\d+)$/),
    parent: attribute("blockquote[data-ipsquote-contentcommentid]", "data-ipsquote-contentcommentid"),
    author,
    time,
    likes: reactions,
  },
  thread: {
    id: address(/\/topic\/(\d+)/),
    title: text("h1.ipsType_pageTitle, .ipsPageHeader h1"),
    text: onFirstPage(article(BODY)),
    author: onFirstPage(author),
    time: onFirstPage(time),
    viewer: text("#elUserLink"),
    private: has("body[data-pagemodule=messaging]"),
  },
};
