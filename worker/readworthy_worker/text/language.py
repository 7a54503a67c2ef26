"""Tell English from other languages. A text is English until its words say otherwise."""

from readworthy_worker.text.arrays import Bools
from readworthy_worker.text.tokens import Tokens


def is_english(tokens: Tokens) -> Bools:
    words, ids = tokens.words, tokens.ids
    latin = words.is_alphabetic & words.is_latin
    latin_letters = tokens.count((latin * words.length)[ids])
    other_letters = tokens.count(((words.is_alphabetic & ~latin) * words.length)[ids])
    other_script = (other_letters >= 4) & (other_letters > latin_letters)

    # Acronyms belong to no language. Slang, jargon and typos are unknown too, so unknown words
    # are never enough: it also takes another language's function words, or accented letters.
    plain = latin & ~words.is_upper
    total = tokens.count(plain[ids])
    foreign = tokens.count((plain & words.is_foreign)[ids])
    strange = tokens.count((plain & (words.is_foreign | ~words.known))[ids])
    native = tokens.count((words.is_stop & (words.length > 2))[ids])
    accented = tokens.count((plain & ~words.is_ascii & ~words.known)[ids])
    listed_language = (total >= 4) & (foreign >= 1) & (foreign > 2 * native) & (strange >= 0.5 * total + (foreign < 2))
    unlisted_language = (total >= 4) & (accented >= 1) & (strange >= 0.6 * total) & (native <= 0.05 * total)
    english: Bools = ~(other_script | listed_language | unlisted_language)
    return english
