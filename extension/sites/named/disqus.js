import { attribute, either, own, text } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const PERMALINK = "a[data-role=relative-time]";

/**
 * The frame's address says which article embeds it.
 * @param {string} name
 * @returns {Field}
 */
const parameter = (name) => (page) => new URL(page.element.ownerDocument.URL).searchParams.get(name);

/** @type {Field} */
function articleUrl(page) {
  const url = either(parameter("t_u"), attribute(PERMALINK, "href"))(page)?.split("#")[0];
  return url && /^https?:/.test(url) && URL.canParse(url) ? url : null;
}

/** @type {Site} */
export default {
  markers: ["li.post div[data-role=message]"],
  comment: {
    selector: "li.post",
    box: "[data-role=post-content]",
    body: "[data-role=message]",
    byline: ".post-meta",
    id: own("id", /^post-(\d+)/),
    author: either(attribute(".author [data-username]", "data-username"), text(".author")),
    time: attribute(PERMALINK, "title"),
    likes: text("[data-role=likes]"),
    dislikes: either(text("[data-role=dislikes]"), attribute(".vote-down", "class", /count-(\d+)/)),
  },
  thread: {
    url: articleUrl,
    id: (page) => articleUrl(page)?.replace(/^https?:\/\/[^/]+|[?&]utm_.*/g, ""),
    title: either(parameter("t_t"), parameter("t_d")),
    text: () => "",
  },
};
