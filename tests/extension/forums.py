"""Made-up threads in the markup of real sites. A comment is (id, depth, text)."""

from html import escape

from tests.pages import page

FORUM = "https://forum.example"
TITLE = "Will the high street get a cycle lane?"
THREAD = [
    ("1", 0, "lol no"),
    ("2", 1, "The 2023 survey (https://transport.example/report) found that 62% of journeys here are under two miles, "
     "and trade rose by 9% on the two streets that already have a lane. Because the grant expires in March, "
     "the council has to decide before then."),
    ("3", 1, "this"),
    ("4", 0, "I doubt it, because the last two schemes ran over budget and the same contractor is bidding again."),
    ("5", 0, "nah"),
    ("6", 0, "Deliveries need kerb space, although most of the shops have a rear entrance. For example, the bakery "
     "loads from the lane behind it, so the usual objection applies to only four of the thirty premises."),
]  # fmt: skip
QUIET_STYLE = "body { margin: 24px; font: 14px sans-serif } .commtext { margin: 6px 0 12px }"


def long_thread(size):
    depths = [0, 1, 2, 1, 0, 0, 1]
    comments = page("long", size)["comments"]
    return [(str(number + 1), depths[number % len(depths)], comment["text"]) for number, comment in enumerate(comments)]


def document(body, style=QUIET_STYLE, head=""):
    return f'<!doctype html><html lang="en"><head><title>{TITLE}</title><style>{style}</style>{head}</head><body>{body}'


def news_row(name, depth, text):
    return f"""
    <tr class="athing comtr" id="{name}"><td><table><tr>
      <td class="ind" indent="{depth}" width="{40 * depth}"></td>
      <td><span class="comhead"><a class="hnuser">writer{name}</a>
        <span class="age" title="2024-02-02T10:00:00">a while ago</span></span>
        <div class="commtext">{escape(text)}</div></td>
    </tr></table></td></tr>"""


def news(story, comments=THREAD, extra="", **parts):
    """Hacker News: flat rows, where only indentation makes the tree."""
    rows = "".join(news_row(*comment) for comment in comments)
    return document(
        f"""<div id="hnmain">
          <table class="fatitem"><tr class="athing" id="{story}"><td class="titleline"><a>{TITLE}</a></td></tr></table>
          <table class="comment-tree"><tbody>{rows}</tbody></table>
        </div>{extra}""",
        **parts,
    )


def old_reddit(comments=THREAD, kind="public"):
    """Nested comments. This takes two levels."""
    things = ""
    for position, (name, depth, text) in enumerate(comments):
        following = comments[position + 1][1] if position + 1 < len(comments) else 0
        things += f"""<div class="thing comment" data-fullname="t1_{name}" data-author="writer{name}">
          <div class="entry"><p class="tagline">writer{name}</p>
            <div class="usertext-body"><div class="md"><p>{escape(text)}</p></div></div></div>
          <div class="child"><div class="sitetable">"""
        things += '</div></div></div><div class="clearleft"></div>' * (depth - following + 1)
    post = f'<div class="thing" data-subreddit="town" data-subreddit-type="{kind}"><a class="title">{TITLE}</a></div>'
    return document(
        f'<div id="siteTable" class="sitetable">{post}</div>'
        f'<div class="commentarea"><div class="sitetable">{things}</div></div>'
    )


def reddit(comments=THREAD):
    items = "".join(
        f"""<shreddit-comment thingid="t1_{name}" author="writer{name}" score="1">
          <template shadowrootmode="open"><slot name="commentMeta"></slot><slot name="comment"></slot></template>
          <div slot="commentMeta">writer{name}</div><div slot="comment"><p>{escape(text)}</p></div>
        </shreddit-comment>"""
        for name, _, text in comments
    )
    return document(f'<shreddit-post subreddit-name="town" post-title="{TITLE}"></shreddit-post><div>{items}</div>')


def coral_stream(comments):
    """What goes inside Coral's shadow root."""
    return "".join(
        f"""<div class="coral-comment" id="comment-{name}" role="article">
          <div><span class="coral-comment-username">writer{name}</span></div>
          <div class="coral-comment-content">{escape(text)}</div></div>"""
        for name, _, text in comments
    )


def disqus_frame(comments=THREAD):
    posts = "".join(
        f"""<li class="post" id="post-{name}"><div data-role="post-content">
          <span class="author">writer{name}</span> <span class="post-meta"></span>
          <div data-role="message"><p>{escape(text)}</p></div></div></li>"""
        for name, _, text in comments
    )
    return document(f"<ul>{posts}</ul>")


def metaculus(comments=THREAD):
    items = "".join(
        f"""<div id="comment-{name}"><div><a href="/accounts/profile/{name}/">writer{name}</a>
          <a href="#comment-{name}">a while ago</a></div>
          <div class="markdown-editor-read"><div class="mdx-content-editable">{escape(text)}</div></div></div>"""
        for name, _, text in comments
    )
    return document(f'<h1>{TITLE}</h1><div id="comments">{items}</div>')
