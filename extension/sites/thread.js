/** Reads what surrounds the comments: the thread's identity, its article and whether it is private. */

import { address, article, attribute, either, text } from "./fields.js";
import { isoTime } from "./values.js";

/** @import { Scope, Thread, ThreadMarkup } from "./types.js" */

const LONGEST_ARTICLE = 20_000;

const anyTitle = either(
  text("main h1, article h1"),
  attribute('meta[property="og:title"]', "content"),
  text("h1"),
  text("title"),
);
const anyArticle = article(
  "[itemprop=articleBody], .entry-content:not(.comment), .article-body, article .post-content",
);
const anySummary = attribute('meta[property="og:description"], meta[name=description]', "content");
const anyTime = attribute('meta[property="article:published_time"], meta[itemprop=datePublished]', "content");

/** Forum software agrees, more or less, on where private messages live. */
const mailbox = either(
  address(
    /\/(inbox|messages?|messenger|conversations?|direct-messages|private-?messages?|pms?|dms?|chats?|mail)(?:[/?]|$)/i,
  ),
  address(/\/(private|privmsg|pm|pms|messages?|conversation)\.(?:php|aspx?)/i),
  address(/[?&;](?:i|action|do|app|module)=(pm|ucp_pm|messaging|conversations?)\b/i),
);

/** @param {string} url */
export const siteOf = (url) => new URL(url).hostname.replace(/^(www|old)\./, "");

/**
 * @param {Scope} page
 * @param {Partial<ThreadMarkup>} markup Empty on a site that has no file.
 * @returns {Omit<Thread, "roots" | "comments">}
 */
export function readThread(page, markup) {
  const url = markup.url?.(page) || page.element.ownerDocument.URL;
  const id = markup.id?.(page) || null;
  const title = markup.title?.(page) || anyTitle(page) || "";
  const fullText = markup.text ? markup.text(page) : anyArticle(page) || anySummary(page);
  const text = (fullText ?? "").slice(0, LONGEST_ARTICLE).toWellFormed();
  const question = id && markup.question?.(page);
  return {
    url,
    site: id && (markup.site?.(page) || siteOf(url)).toLowerCase(),
    thread_id: id,
    title,
    text,
    time: isoTime(markup.time?.(page) || anyTime(page)),
    viewer: markup.viewer?.(page) || null,
    // A known thread's address may hold any word: /r/chat/ is no mailbox.
    private: Boolean(markup.private?.(page) || (!id && mailbox(page))),
    question: question ? { title, text, options: question.options, closes: isoTime(question.closes) } : null,
  };
}
