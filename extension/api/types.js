/** The server's JSON, and what the overlay needs from whatever carries it. */

/** @typedef {"quality" | "popularity" | "engagement" | "editor_pick" | "rating" | "influence" | "benefit"} ScoreName */

/**
 * @typedef {object} Observed What readers did, each value with its sample size.
 * @property {number | null} rating
 * @property {number} raters
 * @property {number | null} influence
 * @property {number} readers
 * @property {number | null} benefit
 * @property {number} updates
 * @property {boolean} proxy
 */

/**
 * @typedef {Record<ScoreName, number | null> & {
 *   id: string,
 *   reasons: Partial<Record<ScoreName, string[]>>,
 *   flags: string[],
 *   observed: Observed | null,
 *   my_rating: number | null,
 * }} Score
 */

/** @typedef {import("../sites/types.js").Question} NewQuestion */

/**
 * @typedef {NewQuestion & {
 *   state: "open" | "closed" | "resolved" | "annulled",
 *   outcome: number[] | null,
 *   my_forecast: number[] | null,
 * }} Question Probabilities are `[no, yes]`, or one an option.
 */

/**
 * @typedef {object} Reply
 * @property {string} thread The snapshot's key.
 * @property {number} pending
 * @property {number | null} retry_ms
 * @property {string | null} problem
 * @property {string | null} model
 * @property {Score[]} scores
 * @property {Question | null} question
 */

/** @typedef {Omit<import("../sites/types.js").Comment, "element" | "body" | "badgeAnchor" | "block">} SentComment */

/**
 * @typedef {Pick<import("../sites/types.js").Thread, "url" | "site" | "thread_id" | "title" | "text" | "time">
 *   & {comments: SentComment[]}} Snapshot
 */

/** @typedef {{tip: number | null, comment_id: string, chance: number, remaining: number}} Tip */

/**
 * @typedef {({type: "rating", comment_id: string, stars: number | null}
 *   | {type: "forecast", probabilities: number[], comment_id?: string}
 *   | {type: "reading", comment_ids: string[]}) & {tip?: number}} Action
 */

/** @typedef {Action & {id: string, time: string}} StampedAction */

/**
 * @typedef {object} Evidence
 * @property {StampedAction} event
 * @property {string} identity The thread's, so that a reloaded page finds what is still waiting.
 * @property {string | Snapshot} thread A key, or the comments concerned if the server has not seen them yet.
 */

/** @typedef {{status: "applied" | "duplicate" | "rejected" | "waiting", message?: string | null}} Receipt */

/**
 * Every call rejects with a `Failure`. The overlay shows no control for an optional call that is missing.
 * @typedef {object} Transport
 * @property {(snapshot: Snapshot) => Promise<Reply>} sendThread
 * @property {(key: string) => Promise<Reply>} pollThread
 * @property {(key: string, question: NewQuestion) => Promise<Question>} attachQuestion
 * @property {(key: string, exclude: string[]) => Promise<Tip>} drawTip
 * @property {(evidence: Evidence) => Promise<Receipt>} record
 * @property {(identity: string) => Promise<StampedAction[]>} [waiting] What was recorded but is not yet delivered.
 * @property {(page: "settings" | "record") => Promise<void>} [openPage]
 * @property {() => Promise<void>} [turnOff]
 */

/** @typedef {{url: string | null, title: string, comment_id: string, excerpt: string, change: number}} Mover */

/**
 * @typedef {object} ForecasterRecord
 * @property {number | null} brier
 * @property {number} resolved
 * @property {{low: number, high: number, forecast: number, observed: number, count: number}[]} calibration
 * @property {{title: string, url: string | null, state: string, brier: number | null, probabilities: number[]}[]} questions
 * @property {Mover[]} helped
 * @property {Mover[]} misled
 */

export {};
