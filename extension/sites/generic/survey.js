//# allFunctionsCalledOnLoad
/** Counts what each element of a page holds, so that any run of them can then be summed at once. */

import { squeezed } from "../text.js";
import { JOB } from "./looks.js";
import { outline } from "./outline.js";
import {
  AVATAR,
  CONTROL,
  DATE,
  FORUM_PATH,
  PERMALINK,
  POST_NUMBER,
  PROFILE,
  REPLY,
  SUBJECT,
  THREAD_PATH,
} from "./signs.js";

/** @import { Part } from "./outline.js" */
/** @typedef {{index: number, end: number}} Range */

/** Where an exact time hides behind a rough one, in any language. */
export const STAMPS = ["datetime", "data-time", "data-timestamp", "content", "title"];
const NOT_THE_WRITERS = JOB.quotation | JOB.signature | JOB.draft;
const LONGEST_BYLINE = 70;
const LONGEST_NAME = 40;
const SHORTEST_TITLE = 3;
const SHORTEST_HEADLINE = 18;

/** A running total over the parts, in the page's order. */
export class Tally {
  /** @param {number} parts */
  constructor(parts) {
    this.totals = new Int32Array(parts + 1);
  }

  /**
   * @param {Part} part
   * @param {number} amount
   */
  add(part, amount = 1) {
    this.totals[part.index + 1] += amount;
  }

  close() {
    const { totals } = this;
    for (let slot = 1; slot < totals.length; slot++) totals[slot] += totals[slot - 1];
  }

  /** @param {Range} range A part with its descendants, or any run of parts. */
  in(range) {
    return this.totals[range.end] - this.totals[range.index];
  }

  /** @param {Part} part Without its descendants. */
  has(part) {
    return this.totals[part.index + 1] > this.totals[part.index];
  }
}

export class Survey {
  /** @param {HTMLElement} root */
  constructor(root) {
    const { parts, texts } = outline(root);
    this.parts = parts;
    this.texts = texts;
    this.isForum = FORUM_PATH.test(new URL(root.ownerDocument.URL).pathname);

    /** Characters that a writer may have written, outside links. */
    this.prose = new Tally(parts.length);
    this.linked = new Tally(parts.length);
    /** Characters in dates, signatures and anything that recurs in the same place. */
    this.template = new Tally(parts.length);
    this.dates = new Tally(parts.length);
    this.authors = new Tally(parts.length);
    /** Links to answer or quote, which no list of other pages has. */
    this.replyLinks = new Tally(parts.length);
    /** Those links, permalinks and post numbers. */
    this.controls = new Tally(parts.length);
    /** Links that read like the title of another page. */
    this.headlines = new Tally(parts.length);

    this.#countTexts();
    for (const tally of [this.prose, this.linked, this.template]) tally.close();
    for (const part of parts) if (!(part.within & NOT_THE_WRITERS)) this.#countMarks(part);
    for (const tally of [this.dates, this.authors, this.replyLinks, this.controls, this.headlines]) tally.close();
  }

  /** @param {Range} range */
  length(range) {
    return this.prose.in(range) + this.linked.in(range) + this.template.in(range);
  }

  #countTexts() {
    /** @type {Map<string, {times: number, isDate: boolean, isControl: boolean}>[]} */
    const byPath = [];
    const readings = this.texts.map(({ part, text }) => {
      const seen = (byPath[part.path] ??= new Map());
      let reading = seen.get(text);
      if (!reading) {
        const line = text.length <= 3 * LONGEST_BYLINE ? squeezed(text) : text;
        const isShort = line.length <= LONGEST_BYLINE;
        const isControl = isShort && (part.link ? CONTROL : POST_NUMBER).test(line);
        seen.set(
          text,
          (reading = { times: Number(SUBJECT.test(line)), isDate: isShort && DATE.test(line), isControl }),
        );
      }
      reading.times += 1;
      return reading;
    });
    this.texts.forEach(({ part, text }, n) => {
      const { times, isDate, isControl } = readings[n];
      const isOwn = !(part.within & NOT_THE_WRITERS);
      if (isOwn && isDate) this.dates.add(part);
      if (isOwn && isControl) this.controls.add(part);
      if (isOwn && isControl && REPLY.test(text)) this.replyLinks.add(part);
      const isTemplate = part.within & JOB.signature || (isOwn && (isDate || times > 1));
      (isTemplate ? this.template : part.link ? this.linked : this.prose).add(part, text.length);
    });
  }

  /** @param {Part} part */
  #countMarks(part) {
    const { look, element } = part;
    if (look.tag === "img" && AVATAR.test(element.getAttribute("src")?.slice(0, 200) ?? "")) this.authors.add(part);
    if (part.link !== part && !(look.jobs & (JOB.dated | JOB.author))) return;
    const isShort = this.length(part) <= LONGEST_NAME;
    if (isShort && look.jobs & JOB.dated && STAMPS.some((name) => /\d\d/.test(element.getAttribute(name) ?? ""))) {
      this.dates.add(part);
    }
    const href = part.link === part ? (element.getAttribute("href") ?? "") : "";
    if (isShort && (look.jobs & JOB.author || PROFILE.test(href))) {
      this.authors.add(part);
    } else if (PERMALINK.test(href)) {
      this.controls.add(part);
    } else if (href && !/^(#|javascript:|mailto:)/.test(href)) {
      if (this.#isHeadline(part, href)) this.headlines.add(part);
    }
  }

  /**
   * @param {Part} link
   * @param {string} href
   */
  #isHeadline(link, href) {
    const length = this.linked.in(link);
    if (length < SHORTEST_TITLE || link.within & JOB.userPanel || (link.parent?.look.jobs ?? 0) & JOB.author)
      return false;
    const wrapsHeading = link.end > link.index + 1 && this.parts[link.index + 1].heading;
    const isTitle = link.heading || wrapsHeading || (link.look.jobs & JOB.title) > 0;
    // "Find all posts by Ann" is as long as a headline, and a heading may hold just her name.
    if (length >= SHORTEST_HEADLINE) return isTitle || !PROFILE.test(href);
    return isTitle ? /\d/.test(href) || FORUM_PATH.test(href) : length > 2 * SHORTEST_TITLE && THREAD_PATH.test(href);
  }
}
