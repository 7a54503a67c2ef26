import { address, article, attribute, either, own, text } from "../fields.js";
import { embeddedJson } from "../json.js";
import { asksYesOrNo, choiceOf } from "../questions.js";
import { plainText } from "../text.js";

/** @import { Scope, Site } from "../types.js" */

const FORECAST_FORM = '[data-react-class*="PredictionInterfaces"]';

/** @param {Scope} page */
const served = (page) => embeddedJson(page.find(FORECAST_FORM)?.getAttributeNode("data-react-props"))?.question;

const title = either((page) => served(page)?.name?.toString(), text(".question-name-header, h1"));

/**
 * The answers from the page's data, or else from someone's forecast.
 * @param {Scope} page
 */
function answers(page) {
  const listed = served(page)?.answers;
  if (Array.isArray(listed)) return listed.map((answer) => answer?.name);
  const cells = page.find(".prediction-values")?.querySelectorAll(".answer-col") ?? [];
  return [...cells].filter((cell) => cell.parentElement?.querySelector(".probability-value")).map(plainText);
}

/** @type {Site} */
export default {
  markers: [".flyover-comments", 'div[data-react-class*="PredictionInterfaces"]'],
  comment: {
    selector: ".flyover-comment",
    body: ".flyover-comment-body",
    byline: ":has(> .membership-username)",
    omit: ".prediction-values",
    id: own("id", /(\d+)$/),
    author: text(".membership-username"),
    time: attribute("[data-localizable-timestamp]", "data-localizable-timestamp"),
    likes: text(".vote-count"),
  },
  thread: {
    id: address(/^\/questions\/(\d+)/),
    title,
    text: either(article("#question-description, .question-description"), (page) =>
      served(page)
        ?.description?.toString()
        .replace(/<[^<>]*>/g, " ")
        .replace(/\s+/g, " ")
        .trim(),
    ),
    time: (page) => served(page)?.published_at?.toString(),
    question: (page) => {
      const choice = choiceOf(answers(page)) ?? (asksYesOrNo(title(page)) ? { options: null } : null);
      return choice && { ...choice, closes: served(page)?.ends_at?.toString() };
    },
  },
};
