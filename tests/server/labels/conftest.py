import json

import pytest

from readworthy_server.labels import labelled_threads, observed
from readworthy_server.labels.witnesses import note_page
from readworthy_server.store import questions
from readworthy_server.store.comments import pool_comments, save_thread
from readworthy_worker.records import Comment, Thread


class Forum:
    """Stores evidence at chosen times. Comments and readers go by name, and comment "a" is by "author-a"."""

    def __init__(self, db):
        self.db, self.rows, self.readers, self.threads = db, {}, {}, {}

    def post(self, *names, thread="t", site="example.org", url=None, time=0, **imported):
        """Makes `thread` the one that later calls act on. Any other keyword is a column of an imported comment."""
        comments = [Comment(name, f"The text of {name}.", author=f"author-{name}", time=time) for name in names]
        self.thread = self.threads[thread] = save_thread(self.db, Thread([], site, thread), url)
        self.rows |= pool_comments(self.db, self.thread, comments)
        for name in names if imported else ():
            self.db["comments"].update(self.rows[name], imported | {"imported": 1})

    def reader(self, name, role="reader"):
        if name is not None and name not in self.readers:
            self.readers[name] = self.db["readers"].insert({"role": role, "name": name, "created_at": 0}).last_pk
        return self.readers.get(name)

    def ask(self, options=None, closes=None):
        questions.attach(self.db, self.thread, "Will it?", None, options, closes)

    def resolve(self, outcome=1, at=1e9):
        questions.resolve(self.db, self.thread, outcome, at)

    def forecast(self, reader, time, p, made_from=None, received_at=None, chance=None):
        tip = self._tip(reader, made_from, chance)
        self._forecast(self.reader(reader), time, p, made_from, received_at=received_at or time, tip=tip)

    def trade(self, reader, time, p, made_from=None, previous=None):
        self._forecast(self.reader(reader, "imported"), time, p, made_from, previous=self._json(previous))

    def update(self, reader, comment, p, time=10, chance=None):
        """From an even forecast."""
        self.forecast(reader, time - 1, 0.5)
        self.forecast(reader, time, p, comment, chance=chance)

    def read(self, reader, time, *names, before=None, after=None, chance=None):
        who = self.reader(reader, "imported" if before else "reader")
        for name in names:
            reading = {"comment": self.rows[name], "reader": who, "time": time, "tip": self._tip(reader, name, chance)}
            self.db["readings"].insert(reading | {"before": self._json(before), "after": self._json(after)})

    def rate(self, reader, comment, stars, chance=None):
        row = [self.rows[comment], self.reader(reader), stars, self._tip(reader, comment, chance)]
        self.db.execute("insert into ratings (comment, reader, stars, tip) values (?, ?, ?, ?)", row)

    def report(self, reader, comment, likes, dislikes=None):
        row = [self.rows[comment], self.reader(reader), likes, dislikes]
        self.db.execute("insert into vote_reports values (?, ?, ?, ?)", row)

    def saw(self, reader, *names):
        note_page(self.db, self.reader(reader), self.thread, [self.rows[name] for name in names])

    def observed(self):
        found = observed(self.db, self.thread)
        return {name: found[row] for name, row in self.rows.items() if row in found}

    def labels(self, target, **options):
        pairs = [
            (labelled.thread.comments[place].id, label)
            for labelled in labelled_threads(self.db, **options)
            for place, label in labelled.labels.get(target, {}).items()
        ]
        assert len(pairs) == len(dict(pairs)), "a comment was labelled twice"
        return dict(pairs)

    def values(self, target, **options):
        return {name: label.value for name, label in self.labels(target, **options).items()}

    def _forecast(self, reader, time, p, made_from, **columns):
        row = {"thread": self.thread, "reader": reader, "time": time, "comment": self.rows.get(made_from)}
        self.db["forecasts"].insert(row | {"probabilities": self._json(p)} | columns)

    def _tip(self, reader, comment, chance):
        if chance is None:
            return None
        tip = {"comment": self.rows[comment], "reader": self.reader(reader), "chance": chance, "time": 0}
        return self.db["tips"].insert(tip).last_pk

    @staticmethod
    def _json(p):
        return None if p is None else json.dumps(p if isinstance(p, list) else [1 - p, p])


@pytest.fixture
def forum(store):
    with store.write() as db:
        yield Forum(db)


@pytest.fixture
def asked(forum):
    """A thread with comments a, b and c, and a yes/no question."""
    forum.post("a", "b", "c")
    forum.ask()
    return forum
