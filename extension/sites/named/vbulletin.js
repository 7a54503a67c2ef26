import { address, article, attribute, canonical, either, has, onFirstPage, own, text } from "../fields.js";

// Version 4 wraps a whole post in a blockquote, which is no quotation.
const BODY =
  '.js-post__content-text, [id^="post_message_"] > .postcontent, [id^="post_message_"]:not(:has(> .postcontent))';
const TOPIC = /(?:[?&]t=|showthread\.php[?/]|threads\/)(\d+)/;
const author = text(".bigusername, a.username, .b-post .author");
const time = either(attribute(".b-post__timestamp time", "datetime"), text('.postdate, :has(> a[name^="post"])'));

/** @type {import("../types.js").Site} */
export default {
  markers: ['div[id^="post_message_"]', ".js-post__content-text"],
  comment: {
    selector: 'li.b-post, [id^="post"]:has([id^="post_message_"])',
    body: BODY,
    byline: '.b-post__timestamp, .postdate, :has(> a[name^="post"])',
    quote: ".bbcode_quote, div:has(> .smallfont + table)",
    id: either(own("id", /^post_?(\d+)$/), own("data-node-id"), attribute('a[id^="post"]', "id", /(\d+)$/)),
    parent: attribute('.bbcode_postedby a, [id^="post_message_"] td a[href*="#post"]', "href", /#post(\d+)$/),
    author,
    time,
    likes: text(".votecount"),
    block: (post) => {
      const row = /** @type {HTMLElement} */ (post.closest("#posts > *") ?? post);
      return row.querySelectorAll(BODY).length === 1 ? [row] : null;
    },
  },
  thread: {
    id: either(address(TOPIC), canonical(TOPIC), canonical(/\/(\d+)-[^/]*$/), address(/\/(\d+)-(?!post\d)[^/]*$/)),
    title: text(".threadtitle, .main-title"),
    text: onFirstPage(article(BODY)),
    author: onFirstPage(author),
    time: onFirstPage(time),
    viewer: text(".welcomelink a, #lnkUsernameMenu"),
    private: has('#showpm, form[action*="private.php"] [id^="post_message_"], #privateMessageContainer'),
  },
};
