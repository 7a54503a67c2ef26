//# allFunctionsCalledOnLoad
/** What an element's class, id and similar names say about its job. */

/** Each is tested on one name at a time, split into lower-case words. */
const JOBS = {
  author:
    /\b(?:author|autor|user ?name|nick(?:name)?|poster|profile|avatar|byline|fn)\b|(?:user|\bmember)(?: link| info)?$/,
  avatar: /avatar/,
  dated: /\b(?:date|time|timestamp|timeago|datetime|datum)\b/,
  body: /(?:body|content|text|message|msg|comment|post|prose|markdown|cooked)$/,
  discussion: /comment|repl(?:y|ies)|answer|message|\bmsg|post|kommentar|beitrag/,
  remark:
    /\b(?:comment|reply|posting|kommentar|forum post) ?(?:body|content|text|message)?$|\b(?:post|msg|message) ?(?:text|message)$/,
  quotation: /(?<!\bto |multi ?|quick ?)(?:quoted?|zitat)(?: ?(?:box|container|block|content|main|text))?$/,
  signature: /(?<!has |no |with |show )(?:\bsig\b|signatur)/,
  draft:
    /(?:^|\b(?:comment|post|message|reply|editor|live|markdown|js) )(?:preview|draft)(?: (?:body|section|pane|area|box))?$/,
  title: /title|subject|headline/,
  aside: /^(?:side|sidebar)$/,
  likes: /\b(?:likes?|upvotes?|kudos|thanks|recommends?)\b/,
  votes: /\b(?:score|votes?|points)\b/,
  userPanel: /user ?(?:info|block|details|extras)|post ?profile|author ?(?:pane|info)/,
  person: /user|author|member/,
  otherDate: /join|regist|edit|modifi/,
};
const MOST_NAMES = 32;
const PATTERNS = Object.values(JOBS);

/** A bit for each job, so that an element's names add up with `|`. */
export const JOB = /** @type {Record<keyof typeof JOBS, number>} */ (
  Object.fromEntries(Object.keys(JOBS).map((job, bit) => [job, 1 << bit]))
);

/** Most names say nothing, which one pattern can tell faster than all. */
const TELLING =
  /aut[ho]|user|nick|post|profile|avatar|byline|fn|member|dat[eu]|time|body|content|text|m(?:essage|sg)|[ck]omment|prose|markdown|cooked|repl|answer|beitrag|quote|zitat|sig|preview|draft|side|like|vote|kudos|thanks|recommend|score|points|join|regist|edit|modifi|title|subject|headline/i;

/** @param {string} name */
function jobsOf(name) {
  if (!TELLING.test(name)) return 0;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
  return PATTERNS.reduce((jobs, pattern, bit) => (pattern.test(words) ? jobs | (1 << bit) : jobs), 0);
}

/**
 * Elements with the same tag and names, numbers aside, share one look.
 * @typedef {object} Look
 * @property {number} id
 * @property {string} tag
 * @property {number} tagId
 * @property {number[]} names Numbered, the first class first.
 * @property {number} jobs
 */

export class Looks {
  /** @type {Map<string, Look>} */
  #looks = new Map();
  /** @type {Map<string, {id: number, jobs: number}>} */
  #names = new Map();

  /**
   * @param {string} tag
   * @param {string} naming Names with spaces between them.
   */
  of(tag, naming) {
    const exact = naming ? `${tag} ${naming}` : tag;
    let look = this.#looks.get(exact);
    if (look) return look;
    const key = tag + exact.slice(tag.length).replace(/\d+/g, "0");
    look = this.#looks.get(key) ?? this.#describe(tag, key);
    this.#looks.set(key, look).set(exact, look);
    return look;
  }

  /** @param {string} text */
  #name(text) {
    let name = this.#names.get(text);
    if (!name) this.#names.set(text, (name = { id: this.#names.size, jobs: jobsOf(text) }));
    return name;
  }

  /**
   * @param {string} tag
   * @param {string} key
   * @returns {Look}
   */
  #describe(tag, key) {
    const own = this.#name(`<${tag}`);
    let jobs = tag.includes("-") || tag === "time" ? own.jobs : 0;
    /** @type {number[]} */
    const names = [];
    for (const text of key.split(/\s+/).slice(1)) {
      if (!text || text.startsWith("readworthy")) continue;
      const name = this.#name(text);
      jobs |= name.jobs;
      if (!names.includes(name.id) && names.length < MOST_NAMES) names.push(name.id);
    }
    // Some forums wrap every post in a blockquote.
    const isPost = jobs & JOB.body && jobs & JOB.discussion;
    if (tag === "blockquote") jobs = isPost ? jobs & ~JOB.quotation : jobs | JOB.quotation;
    if (tag === "aside" || tag === "nav") jobs |= JOB.aside;
    return { id: this.#looks.size, tag, tagId: own.id, names, jobs };
  }
}
