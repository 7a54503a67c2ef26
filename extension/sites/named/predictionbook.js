import { address, attribute, text, unsortable } from "../fields.js";

const time = attribute(".date", "title");

/** @type {import("../types.js").Site} */
export default {
  markers: ["#responses > li.response"],
  comment: {
    selector: "li.response",
    body: ".comment",
    byline: ".date",
    // Responses have no id, but nobody posts twice in a second.
    id: (response) => `${attribute("a.user", "href", /([^/]+)$/)(response)}-${time(response)?.replace(/\D/g, "")}`,
    author: text("a.user"),
    time,
    block: unsortable,
  },
  thread: {
    id: address(/^\/predictions\/(\d+)/),
    title: text("#content h1"),
    text: () => "",
    author: text("#content > p > a.user"),
    time: attribute("#content > p > .date", "title"),
    question: (page) => ({ options: null, closes: attribute("#content > p > .date ~ .date", "title")(page) }),
  },
};
