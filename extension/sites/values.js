//# allFunctionsCalledOnLoad
/** Reads times and counts as sites write them. */

import { squeezed } from "./text.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** @type {Record<string, number>} */
const UNITS = { s: 1000, m: 60_000, h: HOUR, d: DAY, w: 7 * DAY, mo: 30 * DAY, y: 365 * DAY };
/** How the months' names begin in English, German, French, Spanish, Italian, Portuguese and Dutch. */
const MONTHS =
  "jan|ene|gen f[eé][bv] m[aä]+r|mrt a[pbv]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|ao|ago se[pt] o[cktu]t nov d[eéi][cz]"
    .split(" ")
    .map((starts) => new RegExp(`^(?:${starts})`, "i"));
const DAY_FIRST =
  /\b(?<day>\d\d?)(?:st|nd|rd|th|\.| de)?[ -](?<month>[a-zà-ü]{3,10})\.?,?(?: de)?[ -](?<year>\d{4})\b/i;
const MONTH_FIRST = /\b(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})\b/i;
const AGO = /\b(\d{1,3}|an?) ?(mo|[smhdwy])[a-z]{0,6}\.? ago\b/i;

/**
 * "3 days ago", counted from the start of the hour or day so that reading the page again gives the same answer.
 * @param {RegExpExecArray} match
 */
function elapsed([, amount, unit]) {
  const length = UNITS[unit.toLowerCase()];
  const step = length < DAY ? HOUR : DAY;
  return Math.floor(Date.now() / step) * step - (Number(amount) || 1) * length;
}

/**
 * The calendar day in a date for people to read, in a form that `Date` parses.
 * @param {string} text
 */
function writtenDay(text) {
  for (const pattern of [MONTH_FIRST, DAY_FIRST]) {
    const { day, month = "", year } = pattern.exec(text)?.groups ?? {};
    const number = MONTHS.findIndex((start) => start.test(month)) + 1;
    if (number) return `${number}/${day}/${year}`;
  }
  const [, ...iso] = /\b(\d{4})[/-](\d\d?)[/-](\d\d?)(?!\d)/.exec(text) ?? [];
  if (iso.length) return iso.join("/");
  const recent = /\b(today|yesterday)\b/i.exec(text);
  if (recent) return new Date(Date.now() - (recent[1].length > "today".length ? DAY : 0)).toDateString();
  const [, first, separator, second, year] = /\b(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b/.exec(text) ?? [];
  if (!year) return null;
  const dayFirst = separator === "." || Number(first) > 12;
  return dayFirst ? `${second}/${first}/${year}` : `${first}/${second}/${year}`;
}

/** @param {string} text */
function milliseconds(text) {
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return Number(text) * 1000;
  if (/^\d{12,13}$/.test(text)) return Number(text);
  const iso = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]* ?(?:Z|UTC|[+-]\d\d:?\d\d)/.exec(text);
  if (iso)
    return Date.parse(
      iso[0]
        .replace(/ ?UTC/, "Z")
        .replace(/ (?=\d)/, "T")
        .replace(" ", ""),
    );
  const day = writtenDay(text);
  if (day) {
    const [, clock = "", half = ""] = /(?<!\d)(\d\d?:\d\d(?::\d\d)?) ?([ap]m)?/i.exec(text) ?? [];
    const zone = /\b(?:GMT|UTC)(?:[+-][\d:]{1,5})?|\b[ECMP][SD]T\b/.exec(text)?.[0] ?? "";
    return Date.parse(`${day} ${clock} ${half} ${zone}`);
  }
  const ago = AGO.exec(text);
  return ago ? elapsed(ago) : NaN;
}

/**
 * A time without a zone is taken to be in the reader's.
 * @param {string | null | undefined} text A Unix time, an ISO 8601 time, a written date or "3 days ago".
 */
export function isoTime(text) {
  if (!text) return null;
  const time = new Date(milliseconds(squeezed(text.slice(0, 200))));
  const year = time.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? time.toISOString() : null;
}

/** @param {string | null | undefined} text Such as "12 points", "−3", "1,204" or "1.2K". */
export function count(text) {
  if (!text) return null;
  const [, sign, digits, scale] = /([-−]?)(\d[\d,.]{0,12}) ?([km]\b)?/i.exec(text) ?? [];
  if (!digits) return null;
  const size = scale
    ? parseFloat(digits.replace(",", ".")) * (scale.toLowerCase() === "k" ? 1e3 : 1e6)
    : Number(digits.replace(/\D/g, ""));
  return Math.round(sign ? 0 - size : size);
}
