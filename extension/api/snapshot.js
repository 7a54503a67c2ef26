/** Everything that leaves a page is named here, and cut to the server's limits. */

/** @import { Comment, Thread } from "../sites/types.js" */
/** @import { SentComment, Snapshot } from "./types.js" */

export const LIMITS = {
  THREAD_COMMENTS: 20_000,
  COMMENT_CHARACTERS: 100_000,
  ARTICLE_CHARACTERS: 200_000,
  TITLE_CHARACTERS: 2_000,
  URL_CHARACTERS: 4_000,
  NAME_CHARACTERS: 500,
  QUESTION_OPTIONS: 200,
};

/**
 * @param {string} text
 * @param {number} length
 */
export const clip = (text, length) => (text.length > length ? text.slice(0, length).toWellFormed() : text);

/**
 * A fragment is kept only where a forum routes by it.
 * @param {Thread} thread
 */
const addressOf = ({ url }) => clip(url.replace(/^([^#]*)#(?![/!]).*/, "$1"), LIMITS.URL_CHARACTERS);

/** @param {Thread} thread */
export const identityOf = (thread) => (thread.thread_id ? `${thread.site} ${thread.thread_id}` : addressOf(thread));

/**
 * @param {Comment} comment
 * @returns {SentComment}
 */
export function sentComment({ id, parent_id, author, by_op, time, text, likes, dislikes, score }) {
  const clipped = {
    author: author && clip(author, LIMITS.NAME_CHARACTERS),
    text: clip(text, LIMITS.COMMENT_CHARACTERS),
  };
  return { id, parent_id, by_op, time, likes, dislikes, score, ...clipped };
}

/**
 * @param {Thread} thread
 * @param {SentComment[]} comments
 * @returns {Snapshot}
 */
export function snapshotOf(thread, comments) {
  const { site, thread_id, time } = thread;
  const title = clip(thread.title, LIMITS.TITLE_CHARACTERS);
  const text = clip(thread.text, LIMITS.ARTICLE_CHARACTERS);
  return { url: addressOf(thread), site, thread_id, title, text, time, comments };
}
