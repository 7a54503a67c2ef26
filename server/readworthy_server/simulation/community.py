"""Writing a whole simulated community to a store."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from random import Random

from sqlite_utils import Database

from readworthy_server.errors import ConflictError
from readworthy_server.simulation.behaviour import OPEN_SECONDS, Audience, SimulatedReader
from readworthy_server.simulation.forum import Discussion, discuss, handle
from readworthy_server.simulation.planted import ALL_EFFECTS, Truth, truth_of
from readworthy_server.store import counters, questions
from readworthy_server.store.comments import pool_comments, save_thread
from readworthy_server.store.database import Store
from readworthy_server.store.readers import DAY, count_evidence
from readworthy_worker.records import Comment, Thread

SITE = "simulated-forum"
VISITORS = 14  # readers on each thread
OPEN_SHARE = 0.1  # of questions: the newest


@dataclass(slots=True)
class Community:
    """What was simulated, and the truth behind it."""

    seed: int
    site: str
    effects: Collection[str]
    size: int  # comments in a typical thread
    readers: list[SimulatedReader]
    threads: list[Thread] = field(default_factory=list)  # oldest first

    def truth(self, comment: Comment) -> Truth:
        return truth_of(set(re.findall(r"[a-z]+", comment.text.lower())), self.effects)

    def unseen(self, count: int, votes: bool = False) -> list[Thread]:
        """More threads by the same authors, which are in no store."""
        random, first = Random(f"unseen {self.seed}"), len(self.threads)
        opened = time.time() - OPEN_SECONDS
        threads = [self.discuss(random, first + number, opened).thread for number in range(count)]
        if not votes:
            for thread in threads:
                thread.comments = [replace(comment, likes=None, dislikes=None) for comment in thread.comments]
        return threads

    def discuss(self, random: Random, number: int, opened: float) -> Discussion:
        return discuss(random, self.site, number, opened, self.size, len(self.readers), self.effects)


def simulate(
    store: Store,
    seed: int = 0,
    questions: int = 120,
    comments: int = 25,
    readers: int = 50,
    effects: Collection[str] = ALL_EFFECTS,
    site: str = SITE,
    url: str | None = None,
) -> Community:
    """Store `questions` threads of about `comments` comments each, with all that `readers` readers did on them.

    The seed fixes everything but the dates, which end today. Only the scores named in `effects` depend on a comment's
    words. `url` is a thread's address, with `{}` for its id.
    """
    random, now = Random(seed), int(time.time())
    with store.write() as db:
        if db["threads"].count_where("site = ?", [site]):
            raise ConflictError(f"there are threads on {site} already; delete that site, or simulate another")
        members = [_add_reader(db, random, number) for number in range(readers)]
        community = Community(seed, site, effects, comments, members)
        for number in range(questions):
            newer = questions - 1 - number
            discussion = community.discuss(random, number, now - OPEN_SECONDS - newer * DAY)
            community.threads.append(discussion.thread)
            thread, rows = _add_thread(db, random, discussion, url)
            _add_question(db, thread, discussion, is_open=newer < int(OPEN_SHARE * questions))
            audience = Audience(db, random, discussion, thread, rows, random.gauss(0, 0.3), random.uniform(0.8, 1.2))
            for reader in random.sample(members, min(VISITORS, readers)):
                audience.visit(reader)
        counters.add(db, counters.EVIDENCE, sum(count_evidence(db, reader.id) for reader in members))
    return community


def _add_reader(db: Database, random: Random, number: int) -> SimulatedReader:
    query = "insert into readers (role, name, created_at) values ('reader', ?, ?) returning id"
    [(row,)] = db.execute(query, [handle(number), time.time()])
    return SimulatedReader(row, handle(number), leniency=random.gauss(0, 0.4))


def _add_thread(db: Database, random: Random, discussion: Discussion, url: str | None) -> tuple[int, list[int]]:
    """Stored as an import is, with final votes. An editor picks the comment that looks best."""
    comments = discussion.thread.comments
    thread = save_thread(db, discussion.thread, url and url.format(discussion.thread.thread_id))
    by_id = pool_comments(db, thread, comments)
    db.execute("update threads set imported = 1 where id = ?", [thread])
    db.conn.executemany(
        "update comments set imported = 1, likes = ?, dislikes = ? where id = ?",
        [(comment.likes, comment.dislikes, by_id[comment.id]) for comment in comments],
    )
    rows = [by_id[comment.id] for comment in comments]
    looks = [random.gauss(truth.rating + 2 * truth.benefit, 0.5) for truth in discussion.truths]
    db.execute("update comments set editor_pick = 1 where id = ?", [rows[looks.index(max(looks))]])
    return thread, rows


def _add_question(db: Database, thread: int, discussion: Discussion, is_open: bool) -> None:
    closes = discussion.opened + OPEN_SECONDS + (90 * DAY if is_open else 0)
    questions.attach(db, thread, discussion.thread.title, discussion.thread.text, None, closes)
    db.execute("update questions set opened = ? where thread = ?", [discussion.opened, thread])
    if not is_open:
        questions.resolve(db, thread, int(discussion.outcome), known_at=closes)
