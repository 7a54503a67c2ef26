import { address, article, attribute, either, has, text } from "../fields.js";

const USER = /\/u\/(.+)/;

/** @type {import("../types.js").Site} */
export default {
  markers: [".lemmy-site", "article.comment-node"],
  comment: {
    selector: "li.comment",
    box: "article.comment-node",
    body: ".comment-content .md-div",
    byline: "div:has(> .person-listing)",
    omit: "details > :not(summary)", // spoilers, which an excerpt must not give away
    id: attribute("article.comment-node", "id", /(\d+)$/),
    author: attribute(".person-listing", "href", USER),
    time: attribute(".moment-time", "data-tippy-content"),
    likes: attribute('span[aria-label*=" Upvote"]', "aria-label", /(\d+) Upvote/),
    dislikes: attribute('span[aria-label*=" Downvote"]', "aria-label", /(\d+) Downvote/),
    score: attribute('span[aria-label*=" Point"]', "aria-label", /(-?\d+) Point/),
  },
  thread: {
    id: either(
      address(/^\/post\/(\d+)/),
      (page) =>
        address(/^\/comment\/(\d+)/)(page) && attribute('.post-listing a[href^="/post/"]', "href", /(\d+)/)(page),
    ),
    title: text(".post-listing h1"),
    text: article("#postContent"),
    author: attribute(".post-listing .person-listing", "href", USER),
    time: attribute(".post-listing .moment-time", "data-tippy-content"),
    viewer: attribute('#dropdownUser a[href^="/u/"]', "href", USER),
    private: has(".inbox, .private-message"),
  },
};
