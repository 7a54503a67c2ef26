import { address, article, attribute, has, own, text } from "../fields.js";

/**
 * The EA Forum and the Alignment Forum run the same software.
 * @type {import("../types.js").Site}
 */
export default {
  markers: [".comments-node", ".PostsPage-postContent"],
  comment: {
    selector: ".comments-node",
    box: ".CommentsItem-root",
    body: ".CommentsItem-root .CommentBody-root",
    byline: ".CommentsItemMeta-root",
    omit: ".read-more-button, .MathJax_Preview",
    id: own("id"),
    author: text(".CommentsItemMeta-username"),
    time: attribute(".CommentsItemDate-root time", "datetime"),
    score: text(".OverallVoteAxis-voteScore"),
  },
  thread: {
    id: address(/^\/(?:posts|events|s\/\w+\/p)\/(\w+)/),
    title: text(".PostsPageTitle-root"),
    text: article(".PostsPage-postContent"),
    author: text(".PostsAuthors-authorName"),
    time: attribute(".PostsPageDate-date time", "datetime"),
    viewer: text(".UsersMenu-userButtonContents"),
    private: has(".PostsPageTitle-draft"),
  },
};
