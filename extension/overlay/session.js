/** One thread's dealings with the server: what was sent, what came back, and what the reader has added. */

import { Failure } from "../api/failure.js";
import { LIMITS, identityOf, sentComment, snapshotOf } from "../api/snapshot.js";
import { Unconfirmed } from "./unconfirmed.js";

/** @import { Action, NewQuestion, Question, Receipt, Reply, Score, SentComment, Transport } from "../api/types.js" */
/** @import { FailureKind } from "../api/failure.js" */
/** @import { Comment, Thread } from "../sites/types.js" */

/** @typedef {"scoring" | "stalled" | "ready" | FailureKind} State */

const POLL_MS = 200;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15_000;

// `randomUUID` is missing on plain-http pages.
const newEventId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");

/** @param {Action} action */
const commentsOf = (action) =>
  "comment_ids" in action ? action.comment_ids : action.comment_id ? [action.comment_id] : [];

/**
 * @param {string | null | undefined} a
 * @param {string | null | undefined} b
 */
const sameName = (a, b) => Boolean(a && b && a.replace(/^@/, "").toLowerCase() === b.replace(/^@/, "").toLowerCase());

export class Session {
  /** @type {State} */
  state = "scoring";
  /** Why the state is not a good one. */
  problem = "";
  /** @type {string | null} */
  model = null;
  /** @type {Question | null} */
  question = null;
  /** @type {Map<string, Comment>} What is in the page now, in the page's order. */
  present = new Map();

  #transport;
  #onChange;
  /** @type {Map<string, SentComment>} All seen so far, so that scrolling a virtual list shifts no score. */
  #seen = new Map();
  /** @type {{key: string, comments: Map<string, SentComment>, pending: boolean} | null} */
  #snapshot = null;
  #changed = true;
  /** @type {Map<string, Score>} */
  #scores = new Map();
  #unconfirmed = new Unconfirmed();
  #questionOffered = false;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #syncing = false;
  #syncAgain = false;
  #ended = false;

  /**
   * @param {Thread} thread
   * @param {Transport} transport
   * @param {() => void} onChange
   */
  constructor(thread, transport, onChange) {
    this.thread = thread;
    this.identity = identityOf(thread);
    this.#transport = transport;
    this.#onChange = onChange;
    this.see(thread);
    if (!thread.comments.length) this.sync();
  }

  /** @param {Thread} thread The same thread, found again. */
  see(thread) {
    this.thread = thread;
    this.present = new Map();
    let news = false;
    for (const comment of thread.comments) {
      const before = this.#seen.get(comment.id);
      if (!before && this.#seen.size >= LIMITS.THREAD_COMMENTS) continue;
      this.present.set(comment.id, comment);
      const now = sentComment(comment);
      if (before?.text === now.text) continue;
      this.#seen.set(comment.id, now);
      this.#scores.delete(comment.id);
      news = true;
    }
    this.#changed ||= news;
    if (news || (thread.question && !this.#questionOffered && this.state === "ready")) this.sync();
  }

  end() {
    this.#ended = true;
    clearTimeout(this.#timer);
  }

  /** @param {string} id */
  score = (id) => this.#scores.get(id);

  /** @param {string} id */
  isOwn = (id) => sameName(this.thread.viewer, this.#seen.get(id)?.author);

  /** @param {string} id */
  myRating(id) {
    const stars = this.#unconfirmed.stars(id);
    return stars === undefined ? (this.score(id)?.my_rating ?? null) : stars;
  }

  get myForecast() {
    return this.#unconfirmed.forecast ?? this.question?.my_forecast ?? null;
  }

  /** Only then does reading a comment say anything, so only then are readings and tips recorded. */
  get isForecasting() {
    return this.question?.state === "open" && this.myForecast !== null;
  }

  /**
   * Shows the action at once, and takes it back if it is refused.
   * @param {Action} action
   * @returns {Promise<Receipt>}
   */
  async record(action) {
    const event = { ...action, id: newEventId(), time: new Date().toISOString() };
    const comments = commentsOf(action).flatMap((id) => this.#seen.get(id) ?? []);
    const snapshot = this.#snapshot;
    const known = snapshot && comments.every((comment) => snapshot.comments.get(comment.id) === comment);
    const thread = known ? snapshot.key : snapshotOf(this.thread, comments);
    const shown = action.type !== "reading";
    if (shown) {
      this.#unconfirmed.add(event);
      this.#onChange();
    }

    /** @type {Receipt} */
    const receipt = await this.#transport
      .record({ event, thread, identity: this.identity })
      .catch((error) => ({ status: "rejected", message: Failure.from(error).message }));
    this.#unconfirmed.settle(event.id, receipt.status === "rejected");
    if (shown) this.sync();
    return receipt;
  }

  /** @param {NewQuestion} question */
  async attachQuestion(question) {
    try {
      this.question = await this.#transport.attachQuestion(this.#key, question);
    } finally {
      // Another reader's question may have got there first.
      this.sync();
    }
  }

  /** @returns {Promise<{tip: number, id: string, text: string, remaining: number} | null>} */
  async drawTip() {
    const sent = this.#snapshot?.comments ?? new Map();
    const exclude = [...sent.keys()].filter((id) => this.isOwn(id) || !this.present.has(id));
    const { tip, comment_id: id, remaining } = await this.#transport.drawTip(this.#key, exclude);
    return tip === null ? null : { tip, id, text: sent.get(id).text, remaining };
  }

  /** Brings the server up to date with the page, and us with the server. It keeps trying while that can help. */
  async sync() {
    if (this.#ended) return;
    this.#syncAgain = this.#syncing;
    if (this.#syncing) return;
    clearTimeout(this.#timer);
    this.#syncing = true;
    const { settled } = this.#unconfirmed;
    const [waiting = [], wait] = await Promise.all([
      this.#transport.waiting?.(this.identity).catch(() => []),
      this.#exchange().catch((error) => this.#fail(Failure.from(error))),
    ]);
    // The reply shows all that was settled before we asked, unless it was still waiting then.
    if (this.state === "ready") this.#unconfirmed.confirm(settled);
    this.#unconfirmed.recall(waiting);
    this.#syncing = false;
    if (this.#ended) return;
    const next = wait ?? (this.#syncAgain ? 0 : null);
    if (next !== null) this.#timer = setTimeout(() => this.sync(), next);
    this.#onChange();
  }

  get #key() {
    if (!this.#snapshot)
      throw new Failure("unreachable", "The server has not seen this thread yet. Try again shortly.");
    return this.#snapshot.key;
  }

  /** @returns {Promise<number | null>} When to ask again. */
  async #exchange() {
    let snapshot = this.#snapshot;
    let reply;
    // A snapshot is followed to its end, or a thread that keeps changing would never show a score.
    if (snapshot && (snapshot.pending || !this.#changed)) {
      reply = await this.#transport.pollThread(snapshot.key);
    } else {
      const comments = new Map(this.#seen);
      reply = await this.#transport.sendThread(snapshotOf(this.thread, [...comments.values()]));
      this.#snapshot = snapshot = { key: reply.thread, comments, pending: true };
      this.#changed = [...this.#seen.values()].some((comment) => comments.get(comment.id) !== comment);
    }
    snapshot.pending = reply.pending > 0;
    this.#accept(reply, snapshot.comments);
    await this.#offerQuestion();
    if (snapshot.pending) return reply.retry_ms ?? POLL_MS;
    return this.#changed ? 0 : null;
  }

  /**
   * @param {Reply} reply
   * @param {Map<string, SentComment>} sent
   */
  #accept(reply, sent) {
    for (const score of reply.scores) {
      if (sent.get(score.id) === this.#seen.get(score.id)) this.#scores.set(score.id, score);
    }
    this.question = reply.question;
    if (!reply.pending) this.model = reply.model;
    this.problem = reply.problem ?? "";
    this.state = reply.problem ? "stalled" : reply.pending || this.#changed ? "scoring" : "ready";
    this.#retryMs = FIRST_RETRY_MS;
  }

  /** A forecasting site's own question is attached for the reader. If it is refused, they can still attach one. */
  async #offerQuestion() {
    const { question } = this.thread;
    if (!question || this.#questionOffered || this.#ended) return;
    this.question ??= await this.#transport.attachQuestion(this.#key, question).catch((error) => {
      if (Failure.from(error).temporary) throw error;
      return null;
    });
    this.#questionOffered = true;
  }

  /**
   * @param {Failure} failure
   * @returns {number | null} When to try again.
   */
  #fail(failure) {
    // The server forgets a snapshot after a day.
    if (failure.kind === "missing" && this.#snapshot) {
      this.#snapshot = null;
      return 0;
    }
    this.state = failure.kind;
    this.problem = failure.message;
    if (!failure.temporary) return null;
    const wait = Math.max(this.#retryMs, failure.retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    return wait;
  }
}
