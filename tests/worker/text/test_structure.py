import pytest

from readworthy_worker.features import describe
from readworthy_worker.records import Comment, Thread


def parts(text):
    batch = describe([Thread([Comment("a", text)])])
    return " ".join(batch.own.texts(0)), " ".join(batch.quoted.texts(0)), batch.code_length[0]


@pytest.mark.parametrize("mark", ["> ", ">", ">> ", " > > ", "&gt; "])
def test_quoted_lines_are_not_the_writers_words(mark):
    assert parts(f"{mark}they said\nI reply") == ("I reply", "they said", 0)
    assert parts(f"{mark}they said") == ("", "they said", 0)


@pytest.mark.parametrize("text", ["5 > 3", ">!spoiler!<", ">_< oops"])
def test_other_angle_brackets_quote_nothing(text):
    assert parts(text)[1] == ""


@pytest.mark.parametrize(
    ("text", "own", "length"),
    [
        ("Run `ls -l` now", "Run <code> now", 5),
        ("Try ``a b``.", "Try <code> .", 3),
        ("Look\n```python\nx = 1\n> y\n```\nDone", "Look <break> <code> <break> Done", 8),
        ("~~~\nx = 1\n~~~", "<code>", 5),
        ("Look\n```\nnever closed", "Look <break> <code>", 12),
        ("I don`t and you can`t", "I don't and you can't", 0),
    ],
)
def test_code_becomes_one_token(text, own, length):
    assert parts(text) == (own, "", length)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("See https://www.Reuters.com/a/b?c=1.", "See reuters.com ."),
        ("(www.example.org/x)", "( example.org )"),
        ("See example.com/page, then", "See example.com , then"),
        ("[the study](https://nature.com/a_(b)) says", "the study nature.com says"),
        ('[a](https://a.org "Title")', "a a.org"),
        ("[https://a.org/x](https://a.org/x)", "a.org"),
        ("[above](#top)", "above"),
    ],
)
def test_a_link_becomes_its_host(text, own):
    assert parts(text)[0] == own


@pytest.mark.parametrize("ending", ["-- \nAnn, PhD\nexample.com", "_________________\nMy motto", "Sent from my iPhone"])
def test_signatures_are_dropped(ending):
    assert parts(f"My point\n{ending}")[0] == "My point"


def test_a_rule_before_a_long_passage_is_no_signature():
    assert parts("First\n--\n" + "more " * 100)[0].count("more") == 100


def test_a_nul_cannot_forge_a_line_break():
    assert parts("one \0 two")[0] == "one two"
