"""Tell English from other languages. A text is English until its words say otherwise."""

from readworthy_worker.text.arrays import Bools
from readworthy_worker.text.tokens import Tokens


def is_english(tokens: Tokens) -> Bools:
    words, ids = tokens.words, tokens.ids
    latin = words.is_alphabetic & words.is_latin
    latin_letters = tokens.count((latin * words.length)[ids])
    other_letters = tokens.count(((words.is_alphabetic & ~latin) * words.length)[ids])
    other_script = (other_letters >= 4) & (other_letters > latin_letters)

    # Slang, names and typos are unknown too, so it also takes another language's function words.
    foreign = tokens.count(words.is_foreign[ids])
    strange = tokens.count((latin & (words.is_foreign | ~words.known))[ids])
    total = tokens.count(latin[ids])
    native = tokens.count(words.is_stop[ids])
    other_language = (foreign >= 2) & (foreign > native) & (strange >= 0.5 * total) & (total >= 4)
    english: Bools = ~(other_script | other_language)
    return english
