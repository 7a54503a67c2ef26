import { address, article, attribute, canonical, either, has, onFirstPage, own, text } from "../fields.js";

const TOPIC = /[?&]t=(\d+)/;
const author = either(text(".post .username, .post .username-coloured"), text("p.author strong"));
const time = either(attribute("p.author time", "datetime"), text("p.author"));

/** @type {import("../types.js").Site} */
export default {
  markers: ["#phpbb", ".post .postbody"],
  comment: {
    selector: "div.post",
    body: ".postbody .content",
    byline: "p.author",
    omit: ".codebox > p, .codebox > dt, .signature",
    id: own("id", /^p(\d+)$/),
    parent: attribute(".content cite a[data-post-id]", "data-post-id"),
    author,
    time,
  },
  thread: {
    id: either(address(TOPIC), canonical(TOPIC), attribute('h2 a[href*="viewtopic"]', "href", TOPIC)),
    title: text('.topic-title, h2 a[href*="viewtopic"]'),
    text: onFirstPage(article(".postbody .content")),
    author: onFirstPage(author),
    time: onFirstPage(time),
    viewer: text("#username_logged_in :is(.username, .username-coloured)"),
    private: has(".section-ucp, .section-mcp, .post.pm"),
  },
};
