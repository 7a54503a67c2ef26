from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from readworthy_server.dashboard import clouds

findings = st.fixed_dictionaries(
    {"feature": st.text(min_size=1, max_size=80), "beta": st.floats(0.001, 2), "comments": st.integers(1, 1000)}
)


@given(st.lists(findings, min_size=1, max_size=60))
def test_the_strongest_words_all_fit_on_lines_that_do_not_overlap(found):
    cloud = clouds.lay_out(found, 2)
    assert sum(len(line) for _, line in cloud.lines) == min(len(found), clouds.MOST_WORDS)
    assert all(sum(word.width for word in line) <= cloud.width + 1e-6 for _, line in cloud.lines)
    assert all(low - max(word.size for word in line) >= high for (high, _), (low, line) in pairwise(cloud.lines))
    assert cloud.lines[-1][0] < cloud.height


def test_size_shows_strength_and_weight_shows_frequency():
    given = [("oil", -0.4, 10), ("gas", -0.3, 500), ("tar", -0.2, 50), ("peat", -0.1, 60)]
    cloud = clouds.lay_out([{"feature": text, "beta": beta, "comments": count} for text, beta, count in given], 0.4)
    drawn = {word.text: word for _, line in cloud.lines for word in line}
    assert drawn["oil"].size > drawn["gas"].size > drawn["tar"].size
    assert (drawn["oil"].frequency, drawn["gas"].frequency) == ("rare", "common")
