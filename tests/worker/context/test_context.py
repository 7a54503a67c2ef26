import math

import pytest

from readworthy_worker.context.copies import find_copies
from readworthy_worker.context.padding import find_salad
from readworthy_worker.context.position import Position
from readworthy_worker.context.substance import find_substance
from readworthy_worker.features import describe
from readworthy_worker.records import Comment, Thread

LANE = "The protected lane on the bridge cut injuries to cyclists by half."


def thread_of(*texts, **fields):
    return Thread([Comment(str(number), text) for number, text in enumerate(texts)], **fields)


def copies(*threads):
    batch = describe(threads)
    return find_copies(batch, Position(batch))


def substance(thread):
    return find_substance(describe([thread]), copies(thread))[1]


def test_position_counts_depth_descendants_and_arrival():
    comments = [
        Comment("a", "", time=100),
        Comment("c", "", "b", time=400),
        Comment("b", "", "a", time=200),
        Comment("d", "", time=50),
        Comment("e", "", "gone", time=900),
    ]
    features = Position(describe([Thread(comments)])).features
    assert features["descendants"].tolist() == [2, 0, 1, 0, 0]
    assert [round(math.expm1(depth)) for depth in features["depth"]] == [0, 2, 1, 0, 1]
    assert features["earlier_share"].tolist() == [0.2, 0.6, 0.4, 0, 0.8]
    assert features["elder_siblings"].tolist() == [math.log(2), 0, 0, 0, 0]


def test_undated_comments_arrive_in_the_order_of_the_page():
    comments = [Comment("a", ""), Comment("b", "", time=500), Comment("c", ""), Comment("d", "", time=100)]
    assert Position(describe([Thread(comments)])).order.tolist() == [0, 3, 1, 2]


def test_a_copy_points_to_its_source_within_its_own_thread():
    found = copies(thread_of("Unrelated words about the weather today.", LANE, LANE.upper()), thread_of(LANE))
    assert found.share.tolist() == [0, 0, 1, 0]
    assert found.source.tolist() == [-1, -1, 1, -1]


def test_a_short_set_phrase_or_a_marked_quote_is_no_copy():
    assert not copies(thread_of("Thank you so much!", "Thank you so much!", LANE, f"> {LANE}\nSource?")).share.any()


def test_repetition_is_the_share_of_runs_already_used():
    assert copies(thread_of("one two three four five " * 2, LANE)).repeated.tolist() == [2 / 7, 0]


@pytest.mark.parametrize(
    ("text", "is_salad"),
    [
        (f"{LANE} I would not have believed it if I had not seen the figures for myself.", False),
        ("Did all the timestamps get reset? Seeing most (all?) comments at about 30min ago", False),
        ("the of would lane I the it cut by not on have to seen if the for had bridge myself", True),
        ("walrus kettle democracy purple gallop invoice lantern sonnet gravel", True),
    ],
)
def test_salad_is_told_from_prose(text, is_salad):
    assert find_salad(describe([thread_of(text)]).own).mean() == pytest.approx(int(is_salad), abs=0.2)


def test_a_related_ending_adds_substance_and_an_unrelated_one_does_not():
    related = "Taxi drivers objected at first, but the bridge now carries more commuters at rush hour than before."
    unrelated = "My aunt baked an apple pie on Sunday, and the dog slept beside the oven until it was dark."
    plain, longer, padded = (
        substance(thread_of(f"{LANE} {end}", title="Cycle lanes")) for end in ("", related, unrelated)
    )
    assert longer["substance"] > plain["substance"] == padded["substance"]
    assert (longer["filler_share"], padded["filler_share"] > 0.5) == (0, True)


def test_a_reply_is_on_topic_if_it_bears_on_its_parent():
    replies = [Comment("b", "Injuries to cyclists fell here too.", "a"), Comment("c", "Pizza needs basil.", "a")]
    shares = substance(Thread([Comment("a", LANE), *replies]))["topic_share"]
    assert math.isnan(shares[0])
    assert shares[1] > 0.5 > shares[2] == 0
