import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pages import MOUNT

MARKED = """async ([path, html]) => {
  const body = document.createElement("div");
  body.innerHTML = html;
  return (await import(path)).markedText(body);
}"""


@pytest.fixture(scope="module")
def marked(visit):
    page = visit("", "https://text.example/thread").page
    return lambda html: page.evaluate(MARKED, [f"{MOUNT}text.js", html])


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("One\n  <b>two</b>&nbsp; three", "One two three"),
        ("<p>One</p><p>Two</p>", "One\n\nTwo"),
        ("One<br>Two<br><br><br>Three", "One\nTwo\n\nThree"),
        ("<ul><li>One<li>Two</ul>Three", "One\nTwo\n\nThree"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a b\nc"),
        ("<blockquote>a<br>b<blockquote>c</blockquote></blockquote>d", "> a\n> b\n\n> > c\n\nd"),
        ("<blockquote><pre>x\ny</pre></blockquote>", "> ```\n> x\n> y\n> ```"),
        ("Run <code>a b</code>.", "Run `a b`."),
        ("<pre><code>if a:\n    b\n</code></pre>", "```\nif a:\n    b\n```"),
        ('<a href="https://a.example/long">https://a.example/lo...</a>', "https://a.example/long"),
        ('<a href="/wiki/Go_(game)">[Go]</a>', "[Go](https://text.example/wiki/Go_%28game%29)"),
        ('<a href="/u/bob">@bob</a> <a href="#note">1</a> <a href="javascript:x">go</a>', "@bob 1 go"),
        ('<img alt="🙂"><img alt="photo.png">', "🙂"),
        ("<p> </p>", ""),
    ],
)
def test_markup_becomes_marked_text(marked, html, text):
    assert marked(html) == text


@pytest.mark.parametrize(
    "secret",
    [
        "<textarea>draft</textarea>",
        '<input value="draft">',
        "<select><option>draft</select>",
        "<div contenteditable><p>draft</p></div>",
        '<a href="https://a.example/"><span contenteditable="true">draft</span></a>',
        "<pre><span contenteditable>draft</span></pre>",
        "<button>Reply</button>",
        "<span hidden>Undo</span>",
        '<span style="color: red; display: none">Undo</span>',
        "<style>p {}</style>",
        "<readworthy-badge>87</readworthy-badge>",
    ],
)
def test_drafts_controls_and_our_own_elements_are_left_out(marked, secret):
    assert marked(f"Words{secret}") == "Words"


WORDS = st.text("abcxyzé中", min_size=1, max_size=6)
TAGS = st.sampled_from(["div", "span", "blockquote", "em", "section"])


@given(st.lists(st.tuples(TAGS, WORDS, st.booleans()), max_size=12))
def test_every_word_survives_any_nesting_in_order(marked, pieces):
    html = "".join(f"<{tag}> {word} " + (f"</{tag}>" if closed else "") for tag, word, closed in pieces)
    assert marked(html).replace(">", "").split() == [word for _, word, _ in pieces]


def test_a_body_too_deep_for_recursion_is_read(visit):
    text = visit("").page.evaluate(
        """async path => {
          let body = document.createTextNode("deep");
          for (let depth = 0; depth < 12000; depth++) {
            const quote = document.createElement("blockquote");
            quote.append(body);
            body = quote;
          }
          return (await import(path)).markedText(body);
        }""",
        f"{MOUNT}text.js",
    )
    assert text == "> > > > > deep"
