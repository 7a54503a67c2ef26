/** What the scores say about where to read. */

/** @import { Comment } from "../sites/types.js" */
/** @import { Session } from "./session.js" */

/**
 * The page's scored comments, best first.
 * @param {Session} session
 * @returns {{comment: Comment, quality: number}[]}
 */
export function ranked(session) {
  return [...session.present.values()]
    .flatMap((comment) => {
      const quality = session.score(comment.id)?.quality;
      return quality == null ? [] : { comment, quality };
    })
    .sort((a, b) => b.quality - a.quality);
}

/**
 * The comments below `threshold`, except those that a better reply needs for its context.
 * @param {Session} session
 * @param {number} threshold
 */
export function weakComments(session, threshold) {
  const scored = threshold ? ranked(session) : [];
  /** @type {Set<Comment>} */
  const kept = new Set();
  for (const { comment, quality } of scored) {
    if (Math.round(quality) < threshold) break;
    /** @type {Comment | undefined} */
    let above = comment;
    while (above && !kept.has(above)) {
      kept.add(above);
      above = session.present.get(above.parent_id ?? "");
    }
  }
  return new Set(scored.map(({ comment }) => comment).filter((comment) => !kept.has(comment)));
}
