from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture(scope="module")
def page(visit):
    return visit("")


@pytest.mark.parametrize(
    "written",
    [
        "1710513000",
        "1710513000000",
        "2024-03-15T14:30:00Z",
        "2024-03-15T09:30:00-0500",
        "2024-03-15 14:30:00 UTC",
        "2024-03-15 15:30:00 +01:00",
        "2024-03-15T14:30:00",
        "2024-03-15, 02:30 PM",
        "by ann » Fri Mar 15, 2024 2:30 pm",
        "Friday, March 15th, 2024 at 5:30:00 PM GMT+03:00",
        "Friday March 15, 2024 @02:30PM",
        "15th March 2024 14:30",
        "15. März 2024 um 14:30 Uhr",
        "15 de marzo de 2024, 14:30",
        "15.03.24, 14:30",
        "03-15-2024, 02:30 PM",
        "15/03/2024 14:30",
    ],
)
def test_a_time_is_read_however_it_is_written(page, written):
    assert page.call("values.js", "isoTime", written) == "2024-03-15T14:30:00.000Z"


@pytest.mark.parametrize("written", [None, "", "soon", "12", "45/45/2024", "Page 3 of 2024", "999 years ago"])
def test_what_is_no_time_is_null(page, written):
    assert page.call("values.js", "isoTime", written) is None


@pytest.mark.parametrize(
    ("written", "number"),
    [("12 points", 12), ("−3", -3), ("1,204", 1204), ("1.2K", 1200), ("3M", 3_000_000), ("5 minutes", 5), ("•", None)],
)
def test_a_count_is_read_however_it_is_written(page, written, number):
    assert page.call("values.js", "count", written) == number


@given(st.text("0123456789-/.:, TZ+ampMarchgo", max_size=30))
def test_any_text_gives_a_time_with_a_zone_or_null(page, written):
    time = page.call("values.js", "isoTime", written)
    assert time is None or datetime.fromisoformat(time).tzinfo == UTC
