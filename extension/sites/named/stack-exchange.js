import { address, article, attribute, either, orZero, own, text } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

/**
 * Comments and answers are numbered apart, so the two can share a number.
 * @type {Field}
 */
const commentId = (scope) => own("id", /^(?:comment|follow-up)-(\d+)$/)(scope)?.replace(/^/, "comment-");

/** @type {Site} */
export default {
  markers: ["#question[data-questionid]", ".answer[data-answerid]"],
  comment: {
    selector: '.answer[data-answerid], li.comment[data-comment-id], [id^="follow-up-"][itemprop=comment]',
    box: ".answercell",
    body: ".js-post-body, .comment-copy, [itemprop=text]",
    byline: ".js-post-menu > div, .comment-body, .s-user-card--awards",
    id: either(own("data-answerid"), commentId),
    author: either(own("data-author-username"), text(".comment-user, .post-signature:last-child .user-details a")),
    time: attribute(".post-signature:last-child .relativetime, .relativetime-clean, .s-user-card--time", "title"),
    score: own("data-score"),
    // Comments can only be voted up.
    likes: (scope) =>
      scope.element.dataset.answerid
        ? null
        : orZero(either(own("data-comment-score"), text('[data-so-test^="vote-button"]')))(scope),
  },
  thread: {
    id: either(attribute("#question", "data-questionid"), address(/\/questions\/(\d+)/)),
    title: text("#question-header h1"),
    text: article("#question .js-post-body"),
    author: attribute("#question", "data-author-username"),
    time: attribute("#question .post-signature:last-child .relativetime", "title"),
    viewer: attribute(".s-topbar .s-user-card .s-avatar", "title"),
    private: (page) => Boolean(address(/^\/(c)\//)(page) || page.find("body.channels-page")),
  },
};
