import pytest

from readworthy_worker.models import Model
from readworthy_worker.records import Label
from readworthy_worker.training import train
from tests.worker.communities import voted


@pytest.fixture(scope="session")
def retrained_model():
    """Trained on votes, and on ratings by readers who reward sheer length: the taste that padding would exploit."""
    data = voted(40)
    for labelled in data:
        stars = [
            min(1 + len(c.text.split()) / 20 + ("according" in c.text.lower()), 5) for c in labelled.thread.comments
        ]
        labelled.labels["rating"] = {place: Label(value) for place, value in enumerate(stars)}
    [result] = train(data, lambda _site: Model.starter())
    assert {verdict.target for verdict in result.report if verdict.promoted} >= {"quality", "rating", "popularity"}
    return result.model


@pytest.fixture(params=["starter", "retrained"])
def model(request):
    return Model.starter() if request.param == "starter" else request.getfixturevalue("retrained_model")
