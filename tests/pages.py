"""Made-up pages for tests."""

import random
import uuid

SENTENCES = [
    "The council's own survey found that 62% of journeys here are under two miles.",
    "I doubt that, because the last two schemes ran over budget.",
    "A protected lane costs far less than widening the bridge would.",
    "Does anyone know when the consultation closes?",
    "See https://transport.example/report for the full figures.",
    "That is just nonsense!",
    "Although deliveries need kerb space, most shops have a rear entrance.",
    "We tried this in our town and trade went up within a year.",
]


def page(name="1", comments=3, **fields):
    """A thread as the extension sends it. The name seeds its text."""
    chance = random.Random(name)
    return {
        "url": f"https://forum.example/t/{name}",
        "title": "Should the high street get a cycle lane?",
        "comments": [
            {"id": f"c{number}", "text": " ".join(chance.sample(SENTENCES, chance.randint(1, 4))) + f" Point {number}."}
            for number in range(comments)
        ],
    } | fields


def event(kind, key, **fields):
    return {"id": uuid.uuid4().hex, "type": kind, "thread": key} | fields
