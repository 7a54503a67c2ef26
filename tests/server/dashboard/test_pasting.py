import pytest
from hypothesis import given
from hypothesis import strategies as st

from readworthy_server import limits
from readworthy_server.dashboard.pasting import read_pasted
from readworthy_server.errors import ReadworthyError


@pytest.mark.parametrize(
    "pasted",
    [
        "One, with a comma.\nIts second line.\n\n \n\nTwo.",
        'id,text\n1,"One, with a comma.\nIts second line."\n2,Two.',
        'Author\tText\nann\t"One, with a comma.\nIts second line."\nbo\tTwo.',
        '{"text": "One, with a comma.\\nIts second line."}\n\n{"text": "Two."}',
        '[{"text": "One, with a comma.\\nIts second line."}, {"text": "Two."}]',
    ],
)
def test_paragraphs_and_tables_give_the_same_comments(pasted):
    assert [comment.text for comment in read_pasted(pasted, "").comments] == [
        "One, with a comma.\nIts second line.",
        "Two.",
    ]


@pytest.mark.parametrize("first", ["[1] says otherwise", "{sic} he wrote", "The text, as I read it, is clear"])
def test_prose_that_looks_a_little_like_a_table_stays_prose(first):
    assert read_pasted(f"{first}\n\nTwo.", "").comments[0].text == first


def test_a_table_keeps_its_votes_and_never_joins_a_real_site():
    thread = read_pasted("site,thread_id,text,score\nreddit.com,abc,Hello,-3", "A title")
    assert (thread.site, thread.title, thread.comments[0].dislikes) == ("pasted", "A title", 3)


@pytest.mark.parametrize(
    ("pasted", "complaint"),
    [
        ("id,text", "no rows"),
        ("id,text\n1,a\n1,b", "2 comments have the id '1'"),
        ("thread_id,text\n1,a\n2,b", "holds 2 threads"),
        ("a\n\n" * limits.THREAD_COMMENTS + "a", "over 20,000 comments"),
        ("a\n\n" + "b" * (limits.COMMENT_CHARACTERS + 1), "comment 2 is over"),
    ],
    ids=range(5),
)
def test_what_cannot_be_ranked_is_refused_with_the_reason(pasted, complaint):
    with pytest.raises(ReadworthyError, match=complaint):
        read_pasted(pasted, "")


@given(st.lists(st.text("ab ,\"'<\n", min_size=1).map(lambda text: " ".join(f"x{text}".split())), min_size=1))
def test_every_paragraph_becomes_one_comment(paragraphs):
    assert [comment.text for comment in read_pasted("\n\n".join(paragraphs), "").comments] == paragraphs
