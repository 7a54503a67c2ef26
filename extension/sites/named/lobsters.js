import { address, article, attribute, either, text } from "../fields.js";

const USER = '.byline a[href^="/~"]';

/** @type {import("../types.js").Site} */
export default {
  markers: ["li.comments_subtree", "li.story[data-shortid]"],
  comment: {
    selector: "li.comments_subtree",
    box: ".comment[data-shortid]",
    body: "[data-shortid] .comment_text",
    byline: "[data-shortid] .byline",
    id: attribute(".comment[data-shortid]", "data-shortid"),
    author: attribute(USER, "href", /~(.+)/),
    time: attribute(".byline time", "data-at-unix"),
    score: either(attribute(".voters .upvoter", "title"), text(".voters .upvoter")),
  },
  thread: {
    id: address(/^\/s\/(\w+)/),
    title: text(".story .u-url"),
    text: article(".story_text"),
    author: attribute(`.story ${USER}`, "href", /~(.+)/),
    time: attribute(".story time", "data-at-unix"),
    viewer: attribute("body", "data-username"),
  },
};
