/**
 * @typedef {object} Comment
 * @property {string} id Unique on the page, and the same after a reload.
 * @property {string} text With `> ` quotes, backticks, links and blank lines between paragraphs.
 * @property {HTMLElement} element The comment's box. It holds the replies only where the markup has no smaller one.
 * @property {HTMLElement} body Holds the comment's own text, never its replies.
 * @property {HTMLElement} badgeAnchor Where a badge is appended.
 * @property {HTMLElement[] | null} block The siblings that move together when sorting; null if they may not move.
 * @property {string | null} parent_id May name a comment that is deleted or on another page.
 * @property {string | null} author
 * @property {boolean | null} by_op Whether the thread's author wrote it.
 * @property {string | null} time ISO 8601, in UTC.
 * @property {number | null} likes
 * @property {number | null} dislikes
 * @property {number | null} score Net votes, where the site gives only those.
 */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {string[] | null} options Null for yes or no.
 * @property {string | null} closes
 */

/**
 * @typedef {object} Thread
 * @property {string} url
 * @property {string | null} site
 * @property {string | null} thread_id
 * @property {string} title
 * @property {string} text The article or opening post.
 * @property {string | null} time
 * @property {string | null} viewer The signed-in reader, named as authors are. It stays in the browser.
 * @property {boolean} private Such a page must never be sent.
 * @property {Question | null} question
 * @property {(Document | ShadowRoot)[]} roots What to observe for changes.
 * @property {Comment[]} comments
 */

/**
 * One comment, or the whole page, as a field sees it.
 * @typedef {object} Scope
 * @property {HTMLElement} element
 * @property {(selector: string) => HTMLElement | null} find The first match; in a comment, never one of a reply's.
 */

/** @typedef {(scope: Scope) => string | null | undefined} Field */

/**
 * How a site marks up its comments. Strings are selectors.
 * @typedef {object} CommentMarkup
 * @property {string} selector One match a comment. Replies may be inside it.
 * @property {string} body
 * @property {string} byline
 * @property {string} [box] The part of the match that leaves out the replies.
 * @property {string} [omit] Parts of the body that the author did not write.
 * @property {string} [quote] Quotations other than `blockquote`.
 * @property {boolean} [keepsNewlines] The site's styles display the text's own line breaks.
 * @property {Field} id
 * @property {Field} [parent] By default, the comment that encloses this one.
 * @property {Field} [depth] For flat rows that only indentation makes a tree.
 * @property {Field} author
 * @property {Field} time
 * @property {Field} [likes]
 * @property {Field} [dislikes]
 * @property {Field} [score]
 * @property {(scope: Scope) => boolean | null} [byOp] By default, the author is compared with the thread's.
 * @property {(element: HTMLElement) => HTMLElement[] | null} [block] By default, the match itself.
 */

/**
 * How a site marks up the page around its comments.
 * @typedef {object} ThreadMarkup
 * @property {Field} id
 * @property {Field} [site] By default, the host.
 * @property {Field} [url] By default, the page's.
 * @property {Field} [title]
 * @property {Field} [text]
 * @property {Field} [author]
 * @property {Field} [time]
 * @property {Field} [viewer]
 * @property {(page: Scope) => boolean} [private]
 * @property {(page: Scope) => {options: string[] | null, closes?: string | null} | null} [question]
 */

/**
 * @typedef {object} Site
 * @property {string[]} markers Each selects something that only this site's pages have. They run on every page, so each
 *   ends in a tag, class or id and has no comma: browsers have a fast path for those.
 * @property {boolean} [threadsOnly] Its feeds, profiles and other pages without a thread id need no generic search.
 * @property {string} [shadowHost] Selects the element whose shadow root holds the comments.
 * @property {CommentMarkup} comment
 * @property {ThreadMarkup} thread
 */

export {};
