import { address, article, attribute, either, has, orZero, text, unsortable } from "../fields.js";

/** @import { Field, Site } from "../types.js" */

const POST = "article[data-post-id]";
const AUTHOR = ".names [data-user-card]";

/** @type {Field} */
function quotedPost({ element, find }) {
  const quote = find("aside.quote[data-post]")?.dataset;
  const page = element.ownerDocument;
  if (!quote || !page.querySelector(`[data-topic-id="${Number(quote.topic)}"]`)) return null;
  return page.getElementById(`post_${quote.post}`)?.dataset.postId;
}

/**
 * A reply names only the person whom it answers, so their latest post stands for its parent.
 * @type {Field}
 */
function answeredPost(post) {
  const name = text(".reply-to-tab")(post);
  let earlier = name ? post.element.closest(".topic-post") : null;
  while ((earlier = earlier?.previousElementSibling ?? null)) {
    if (earlier.querySelector(AUTHOR)?.getAttribute("data-user-card") === name) {
      return earlier.querySelector(POST)?.getAttribute("data-post-id");
    }
  }
  return null;
}

/** @type {Site} */
export default {
  markers: ['meta[name=generator][content^="Discourse"]', ".topic-post .cooked"],
  comment: {
    selector: `.topic-post > ${POST}`,
    body: ".regular > .cooked",
    byline: ".topic-body .names:not(.embedded-posts *)",
    quote: "aside.quote > .title",
    omit: ".onebox-body, .lightbox .meta, .poll",
    id: ({ element }) => element.dataset.postId,
    parent: either(quotedPost, answeredPost),
    author: attribute(`${AUTHOR}:not(.embedded-posts *)`, "data-user-card"),
    byOp: ({ element }) => Boolean(element.parentElement?.matches(".topic-owner, .post--topic-owner")),
    time: attribute(".post-date .relative-date:not(.embedded-posts *)", "data-time"),
    likes: orZero(text(".reactions-counter, .like-count")),
    block: unsortable,
  },
  thread: {
    id: either(attribute("#topic", "data-topic-id"), address(/\/t\/(?:[^/]*[^/\d][^/]*\/)?(\d+)/)),
    title: text("#topic-title .fancy-title, #topic-title h1 a"),
    text: article("#post_1 .cooked"),
    time: attribute("#post_1 .post-date .relative-date", "data-time"),
    viewer: attribute(`.current-user-post ${AUTHOR}`, "data-user-card"),
    private: has(
      ".archetype-private_message, .private-message-glyph, #topic-title .badge-category.restricted, .topic-post.whisper",
    ),
  },
};
