import { article, attribute, either, own, text } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const storyOfPermalink = attribute(".fatitem .onstory a", "href", /id=(\d+)/);

/**
 * The title holds a UTC time without its zone, and on newer pages a Unix time after it.
 * @param {string} selector
 * @returns {Field}
 */
const age = (selector) => (scope) => attribute(selector, "title", /^([\d:T-]+)/)(scope)?.concat("Z");

/** @type {Site} */
export default {
  markers: ["#hnmain"],
  threadsOnly: true,
  comment: {
    // On a comment's permalink, that comment heads the page in place of the story.
    selector: "tr.comtr, .fatitem tr.athing:has(.commtext)",
    body: ".commtext",
    byline: ".comhead",
    omit: ".reply",
    id: own("id"),
    depth: (row) => attribute("td.ind", "indent")(row) ?? "-1",
    author: text(".hnuser"),
    time: age(".age"),
  },
  thread: {
    id: either(storyOfPermalink, attribute(".fatitem .athing", "id")),
    title: either(text(".fatitem .titleline > a"), attribute(".fatitem .onstory a", "title"), text(".onstory a")),
    text: article(".fatitem .toptext"),
    author: text(".fatitem .subtext .hnuser"),
    time: age(".fatitem .subtext .age"),
    viewer: text("#me"),
  },
};
