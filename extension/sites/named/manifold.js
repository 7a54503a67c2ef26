import { address, attribute, article, either, text } from "../fields.js";
import { embeddedJson } from "../json.js";
import { asksYesOrNo, choiceOf } from "../questions.js";

/** @import { Field, Scope, Site } from "../types.js" */

const BODY = '.ProseMirror:not([contenteditable="true"]), .prose.whitespace-pre-line';
const slug = address(/^\/[^/]+\/([\w-]+)\/?(?:\?|$)/);
const description = attribute('meta[name=description], meta[property="og:description"]', "content");

/** @param {Scope} scope */
const permalink = (scope) => `a[href*="/${slug(scope)}#"]`;

/** @type {Field} */
const commentId = (comment) => attribute(permalink(comment), "href", /#(.+)/)(comment);

/**
 * What the server sent with the page. After in-page navigation it describes another market, and is ignored.
 * @param {Scope} scope
 */
function served(scope) {
  const props = embeddedJson(scope.element.ownerDocument.getElementById("__NEXT_DATA__"))?.props?.pageProps;
  const data = props?.params ?? props;
  return data?.contract?.slug && data.contract.slug === slug(scope) ? data : {};
}

/**
 * @param {string} name
 * @returns {Field}
 */
const record = (name) => (comment) => {
  const id = commentId(comment);
  const { comments } = served(comment);
  return Array.isArray(comments) ? comments.find((other) => other?.id === id)?.[name]?.toString() : null;
};

/** @type {Field} */
const title = (page) =>
  served(page).contract?.question?.toString() ??
  either(
    attribute('meta[property="og:title"]', "content"),
    text("h1"),
    text("title"),
  )(page)?.replace(/ \| Manifold$/, "");

/**
 * A comment and its replies are the children of one column.
 * @param {HTMLElement} comment
 */
const headOf = (comment) => comment.parentElement?.querySelector(":scope > div.group") ?? comment;

/** @type {Site} */
export default {
  markers: [
    'meta[content*="//manifold.markets/"][property="og:url"]',
    "div.group .ProseMirror",
    "div.group .prose.whitespace-pre-line",
  ],
  comment: {
    selector: `div.group:has(${BODY}):has(a[href*="#"])`,
    body: BODY,
    byline: ':has(> a[href*="#"])',
    keepsNewlines: true,
    id: commentId,
    parent: (comment) => headOf(comment.element).querySelector(permalink(comment))?.getAttribute("href")?.split("#")[1],
    author: attribute('a[href^="/"]:not([href*="#"])', "href", /^\/([^/?]+)/),
    time: either(record("createdTime"), (comment) => text(permalink(comment))(comment)?.replace(/( ago)?$/, " ago")),
    likes: record("likes"),
    dislikes: record("dislikes"),
    block: (comment) => [headOf(comment) === comment ? (comment.parentElement ?? comment) : comment],
  },
  thread: {
    id: (page) => (page.find(`${permalink(page)}, meta[content*="manifold.markets/"]`) ? slug(page) : null),
    title,
    text: either(article(`:is(${BODY}):not(div.group *)`), description),
    author: address(/^\/([^/]+)/),
    time: (page) => served(page).contract?.createdTime?.toString(),
    // Markets that are not public ask search engines to stay away.
    private: (page) => page.find('meta[name=robots][content*="noindex"]') !== null,
    question: (page) => {
      const { contract } = served(page);
      if (!contract) {
        return /^\d+(\.\d)?% chance/.test(description(page) ?? "") || asksYesOrNo(title(page))
          ? { options: null }
          : null;
      }
      const closes = contract.closeTime?.toString();
      if (contract.outcomeType === "BINARY") return { options: null, closes };
      const isOneOfSeveral = contract.outcomeType === "MULTIPLE_CHOICE" && contract.shouldAnswersSumToOne !== false;
      /** @type {{index: number, text: string}[]} */
      const answers = isOneOfSeveral && Array.isArray(contract.answers) ? contract.answers : [];
      const choice = choiceOf(answers.toSorted((a, b) => a.index - b.index).map((answer) => answer.text));
      return choice && { ...choice, closes };
    },
  },
};
