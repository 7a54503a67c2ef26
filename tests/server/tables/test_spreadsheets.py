import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readworthy_server.tables.spreadsheets import guard, unguard, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\tcmd", "\r=1", "  =1", "＝1"])
def test_text_cannot_become_a_formula(text):
    file = io.StringIO(newline="")
    write_csv(file, [text], [[text, -3, None, True, ["é"]]])
    file.seek(0)
    assert list(csv.reader(file)) == [[f"'{text}"], [f"'{text}", "-3", "", "true", '["é"]']]


def test_a_cell_stays_whole_where_semicolons_separate():
    file = io.StringIO()
    write_csv(file, ["a;=1+1"], [])
    assert next(csv.reader([file.getvalue()], delimiter=";")) == ["a;=1+1"]


@given(st.text("'=-@ a\t\n"))
def test_the_guard_comes_off_exactly(text):
    assert unguard(guard(text)) == text
