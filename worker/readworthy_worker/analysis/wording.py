"""Findings in plain words. They say what went together, never what caused what."""

from typing import NamedTuple

from readworthy_worker.analysis.findings import Finding


class Wording(NamedTuple):
    title: str
    positive: str
    negative: str


WORDINGS = {
    "popularity": Wording(
        "What votes reward",
        "Comments with {} get better votes than others of their length.",
        "Comments with {} get worse votes than others of their length.",
    ),
    "engagement": Wording(
        "What draws votes",
        "Comments with {} draw more of a thread's votes than others of their length.",
        "Comments with {} draw less of a thread's votes than others of their length.",
    ),
    "editor_pick": Wording(
        "What editors pick",
        "Editors pick comments with {} more often than others of their length.",
        "Editors pick comments with {} less often than others of their length.",
    ),
    "rating": Wording(
        "What readers like",
        "Readers rate comments with {} higher than others of their length.",
        "Readers rate comments with {} lower than others of their length.",
    ),
    "influence": Wording(
        "What moves forecasts",
        "Readers update their forecasts more often after comments with {}.",
        "Readers update their forecasts less often after comments with {}.",
    ),
    "benefit": Wording(
        "What helps",
        "Comments with {} moved readers towards the outcome more often than others did.",
        "Comments with {} moved readers away from the outcome more often than others did.",
    ),
    "rating-influence": Wording(
        "Liked against persuasive",
        "Readers like comments with {} more than those comments move them.",
        "Comments with {} move readers more than their ratings suggest.",
    ),
    "influence-benefit": Wording(
        "Persuasive against helpful",
        "Comments with {} move readers more than they help them.",
        "Comments with {} help readers more than their influence suggests.",
    ),
    "rating-benefit": Wording(
        "Liked against helpful",
        "Readers like comments with {} more than those comments help them.",
        "Comments with {} help readers more than their ratings suggest.",
    ),
}


def sentence(finding: Finding, nouns: list[str]) -> str:
    """`nouns` are the words that stand for a concept, whose own name can be obscure."""
    subject = f"more {finding.label}" if finding.family == "pos" else finding.label
    if nouns:
        subject += f" ({', '.join(f'“{noun}”' for noun in nouns)})"
    wording = WORDINGS[finding.target]
    text = (wording.positive if finding.beta > 0 else wording.negative).format(subject)
    return f"{text[:-1]} (a proxy: judged by forecasts made after the comment)." if finding.proxy else text
