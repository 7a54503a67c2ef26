//# allFunctionsCalledOnLoad
/** The words and shapes by which forums, in general, give their parts away. */

const YEAR = "(?:19|20)\\d\\d";
const MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}";

export const DATE = new RegExp(
  [
    "\\b\\d\\d?:\\d\\d\\b",
    "\\b\\d\\d?([./-])\\d\\d?\\1\\d\\d(?:\\d\\d)?\\b",
    `${YEAR} ?[./年-] ?\\d\\d? ?[./月-] ?\\d`,
    `\\b\\d\\d?(?:\\.| de)? [^\\s\\d]{3,10}(?: de)? ${YEAR}\\b`,
    `\\b${MONTH}[ .,'-]{1,3}\\d|\\d(?:st|nd|rd|th)?[ .-]{1,2}${MONTH}\\b`,
    "\\b(?:ago|geleden|temu)\\b|\\b(?:vor|hace|il y a|há) (?:\\d|ein|un)|\\d \\S+ fa$|назад|\\d ?\\S{1,3}前",
    "^(?:today|yesterday|just now|heute|gestern|hier|ayer)\\b.{0,3}$",
    "^\\d\\d? ?(?:[mhdwy]|mo|min|hr|yr|(?:minute|hour|day|week|month|year)s?)$",
  ].join("|"),
  "i",
);

/** Dates about a member or an edit, not about when a post was written. */
export const OTHER_DATE = /join|regist|since|seit|dabei|inscri|edit|bearbeitet|modifi|last (?:seen|visit|active)/i;

const ANSWER =
  "reply|quote|antworten|zit(?:at|ieren)|répondre|citer|responder|citar|rispondi|cita|reageer|odpowiedz|ответить|цитата|回复|返信";
export const REPLY = new RegExp(`^\\W{0,3}(?:${ANSWER})(?:\\W|$)`, "i");
export const CONTROL = new RegExp(`^\\W{0,3}(?:${ANSWER}|report|melden|permalink|#\\d+$)(?:\\W|$)`, "i");

export const POST_NUMBER = /^(?:(?:post|reply|message|beitrag) )?(?:#|No\.|Nr\.) ?\d+(?: |$)/i;
export const FORUM_PATH = /forum|thread|topic|discussion|board\b|comments/i;
export const THREAD_PATH = /(?:topic|thread|discussion)s?(?:\/|\.php\?t=)[^/]*\d/i;
export const SUBJECT = /^(?:re|aw) ?:/i;
export const PERMALINK =
  /#(?:p|c|pid|post|comment|msg|message|reply|entry)?[_-]?\d+$|[?&](?:cid|comment_?id|replytocom)=\d/i;

export const AVATAR = /avatar|profile|userpic/i;
export const PROFILE =
  /(?:^|[/?&;=._-])(?:users?|members?|memberlist|profiles?|profil|people|authors?|mitglied(?:er)?|benutzer|membres?|usuarios?|showuser|userinfo|username|user_?id|uid)(?:[/?&;=._-]|$)|\/u\/|[?&;]u=\d|\/[~@]\w/i;

/** An id that a forum gave to a post, unlike those that frameworks count out afresh on each render. */
export const POST_ID = /^(?:[pcm]|pid)?[_-]?\d+$|(?:post|comment|msg|message|reply|answer|entry|discussion)[\w-]*\d/i;
