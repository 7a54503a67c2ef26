"""Writing simulated questions and comments from the sentences and topics beside this file."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from random import Random
from string import Template
from typing import Any

NOTICE = "This question, its place and all its comments are simulated."

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SIDE = re.compile(r"<([^<>|]*)\|([^<>|]*)>")


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("readworthy_server.simulation") / f"{name}.toml").read_text(encoding="utf-8"))


class Writer:
    """Writes one thread. It uses every sentence of a kind before it repeats one."""

    def __init__(self, random: Random, number: int) -> None:
        topics, places = _load("topics")["topics"], _load("topics")["places"]
        lap, topic = divmod(number, len(topics))
        self._random = random
        self._topic = topics[topic]
        self._place = places[(lap + 7 * topic) % len(places)]  # no title repeats until every pair is used
        self._decks: dict[str, list[str]] = {}

    def title(self) -> str:
        return self._fill(self._topic["title"], yes=True)

    def question(self) -> str:
        rule = "This resolves yes if the official $document shows that $actor managed to $goal by the closing date."
        return f"{self._fill(rule, yes=True)} {NOTICE}"

    def comment(self, planted: list[str], yes: bool, is_reply: bool) -> str:
        """A comment that argues for one side and holds exactly these planted words."""
        sentences = _load("sentences")
        # Plain sentences make up the length, so that length tells little about what was planted.
        plain = max(self._random.choice((1, 2, 2, 3, 3, 4)) - len(planted), 0)
        body = [self._draw(word, sentences["planted"][word]) for word in planted]
        body += [self._draw("plain", sentences["plain"]) for _ in range(plain)]
        self._random.shuffle(body)
        if is_reply and self._random.random() < 0.6:
            body.insert(0, self._draw("opener", sentences["reply_openers"]))
        if self._random.random() < 0.7:
            body.append(self._draw("conclusion", sentences["conclusions"]))
        return " ".join(self._fill(sentence, yes) for sentence in body)

    def _draw(self, kind: str, sentences: list[str]) -> str:
        if not self._decks.get(kind):
            self._decks[kind] = self._random.sample(sentences, len(sentences))
        return self._decks[kind].pop()

    def _fill(self, sentence: str, yes: bool) -> str:
        random, topic = self._random, self._topic
        sentence = _SIDE.sub(lambda sides: sides[1 if yes else 2], sentence)
        sentence = _CHOICE.sub(lambda choices: random.choice(choices[1].split("|")), sentence)
        slots = {name: topic[name] for name in ("actor", "goal", "peers", "document")} | {
            "place": self._place,
            "obstacle": random.choice(topic["obstacles"]),
            "sign": random.choice(topic["signs"]),
            "few": random.choice(("two", "three", "four")),
            "most": random.choice(("seven", "eight", "nine")),
            "many": str(random.randrange(12, 40)),
            "percent": str(random.randrange(60, 90, 5) if yes else random.randrange(15, 45, 5)),
            "link": f"https://example.org/{topic['document'].replace(' ', '-')}/{random.randrange(100, 1000)}",
        }
        openers = {name.title(): slots[name].capitalize() for name in ("actor", "obstacle", "sign")}
        return Template(sentence).substitute(slots | openers)
