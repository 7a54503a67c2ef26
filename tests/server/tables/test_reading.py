import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readworthy_server import limits
from readworthy_server.tables.options import InputError, ReadOptions
from readworthy_server.tables.reading import TableReader
from readworthy_server.tables.sources import Source, find_sources
from readworthy_server.tables.threads import read_comments, read_threads
from readworthy_worker.records import Comment, Thread

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC).timestamp()
CLEAN = 'thread_id,id,time,text,likes\nt,1,2024-03-14T12:00:00Z,"Yes, café",1200\n'
AS_JSON = '{"thread_id": "t", "id": "1", "time": "2024-03-14T12:00:00Z", "text": "Yes, café", "likes": 1200}'


def source(content, name="file"):
    return Source(name, io.BytesIO(content.encode() if isinstance(content, str) else content))


def read(content, name="file", **options):
    reader = TableReader(source(content, name), ReadOptions(**options))
    return list(reader.rows(reader.kind))


def comment(options=None, **fields):
    return read(json.dumps({"thread_id": "t", "id": "1", "text": "x"} | fields), **options or {})[0]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        gzip.compress(CLEAN.encode()),
        "sep=;\nThread ID;ID;Time;Text;Likes;\nt;1.0;14.03.2024 12:00;Yes, cafe\u0301;1.200;\n;;;;;\n",
        "likes\ttext\ttime\tid\tthreadId\n1 200\t Yes, café \t3/14/2024 12:00 PM\t1\tt\n   \n",
        "Comments, March\nSite,forum\n\n" + CLEAN + CLEAN.partition("\n")[0],
        f"```csv\n{CLEAN}```\n",
        'thread_id, comment_id, time, text, likes, mood\nt, 1, 1710417600000, "Yes, café", "1,200", glad',
        AS_JSON,
        f"\n{AS_JSON}\n\n",
        f"[\n{AS_JSON}\n]",
        '{"Thread_ID":"t", "id":1.0, "parent_id":NaN, "time":1710417600, "text": "Yes, café\\u0000", "likes": 1.2e3}',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    expected = Thread([Comment("1", "Yes, café", time=NOON, likes=1200)], "local", "t")
    assert read_threads(source(content)) == [expected]


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-14 12:00",
        "2024-03-14T17:30:00+0530",
        "2024/03/14 12:00:00",
        "14/03/24 12:00",
        "March 14, 2024 12:00 pm",
        "Thu, 14 Mar 2024 12:00:00 GMT",
        "14 Mar 2024 13:00 GMT+1",
        "2024-03-14 12:00:00 UTC",
    ],
)
def test_times_are_read_in_their_usual_spellings(spelling):
    assert comment(time=spelling).time == NOON


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"time": "13/13/24"}, "time '13/13/24' is not a date.*2024-12-13"),
        ({"time": "01/02/2024"}, "time '01/02/2024' could be day first.*--date-order"),
        ({"time": "March 2024"}, "is not a date"),
        ({"time": "12:30:00"}, "is not a date"),
        ({"time": "14 Mar 2024 12:00 CST"}, "zone name"),
        ({"time": 45365.5}, "format the cell as a date"),
        ({"time": "0001-01-01T00:00:00+23:00"}, "between the years"),
        ({"time": 1e300}, "between the years"),
        ({"time": 10**400}, "time is too large"),
        ({"likes": "1,000"}, "likes '1,000' could be 1 or 1000.*--decimal"),
        ({"likes": 2.5}, "likes 2.5 is not a whole number"),
        ({"likes": float("inf")}, "likes inf is not a whole number"),
        ({"dislikes": -3}, "dislikes -3 is negative"),
        ({"rating": 9}, "rating 9 is not a number from 1 to 5"),
        ({"by_op": "maybe"}, "by_op 'maybe' is neither true nor false"),
        ({"id": "1.23457E+17"}, "lost digits"),
        ({"id": 1.23457e17}, "lost digits"),
        ({"id": None}, "id is missing"),
        ({"text": ["a"]}, "is not text"),
        ({"text": "x" * (limits.COMMENT_CHARACTERS + 1)}, "longer than the limit of 100,000"),
    ],
)
def test_an_error_names_the_row_the_value_and_the_cure(fields, message):
    with pytest.raises(InputError, match=f"^file, row 1: .*{message}"):
        comment(**fields)


def test_options_settle_what_is_ambiguous():
    assert comment({"date_order": "dmy"}, time="01/02/2024").time == comment(time="2024-02-01").time
    assert comment({"date_order": "mdy"}, time="01/02/2024").time == comment(time="2024-01-02").time
    assert [comment({"decimal": mark}, likes="1,000").likes for mark in ("point", "comma")] == [1000, 1]


@pytest.mark.parametrize(
    ("given", "votes"),
    [
        ({"score": -3}, (0, 3)),
        ({"score": "(3)"}, (0, 3)),
        ({"likes": 4, "score": 4}, (4, None)),
        ({"dislikes": 2, "score": 5}, (7, 2)),
        ({"likes": 6, "dislikes": -1, "score": 7}, (7, 0)),
        ({"likes": 6, "dislikes": -1, "score": 5}, (6, 1)),
        ({"likes": "n/a", "score": float("nan")}, (None, None)),
    ],
)
def test_votes_become_likes_and_dislikes(given, votes):
    row = comment(**given)
    assert (row.likes, row.dislikes) == votes


def test_only_an_id_loses_its_decimal_point_and_only_in_csv():
    [row] = read("thread_id,id,parent_id,text\nt,4.0,NA,4.0")
    assert (row.id, row.parent_id, row.text) == ("4", None, "4.0")
    assert comment(id="4.0").id == "4.0"


def test_a_field_mapped_to_nothing_is_not_read():
    assert comment({"columns": {"rating": ""}}, rating="PG-13", **{"": 3}).rating is None


def test_half_an_emoji_is_mended():
    assert comment(text="cut \ud83d").text == "cut ?"


def test_columns_can_be_mapped_and_unknown_ones_are_reported():
    options = ReadOptions(columns={"text": "Body", "id": "ref", "thread_id": "ref"}, site="www.Forum.example")
    reader = TableReader(source("Title\nref;body;text;mood\n7;Hello;other;glad"), options)
    [row] = reader.rows(reader.kind)
    assert (row.site, row.thread_id, row.id, row.text) == ("forum.example", "7", "7", "Hello")
    assert reader.notes == ["file: ignored 'text', 'mood'. To use one, pass --map FIELD=COLUMN."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("thread_id,id,title,body\nt,1,Hi,there", "need a column 'text'.*'body'.*--map text=COLUMN"),
        ("id,text\n1,Hi", "--thread-id"),
        ('thread_id,id,text\nt,1,"two\nlines"\n\nt,2,one, two', "row 4: 4 cells under 3 column names"),
        ('thread_id,id,text\nt,1,"never closed\nt,2,b', "row 2: a quote is not closed"),
        ("thread_id,id,text,text\nt,1,a,b", "two columns are named 'text'"),
        (f'{AS_JSON}\n{{"id": "2", "te', "row 2: the JSON is broken"),
        (f"{AS_JSON}\n[1]", "row 2: this is not a JSON object"),
        (f'{AS_JSON}\n{{"thread_id": "t", "id": "2"}}', "row 2: text is missing"),
        (CLEAN.encode("cp1252"), "not UTF-8 text.*--encoding cp1252"),
        (gzip.compress(CLEAN.encode())[:-10], "damaged or incomplete gzip"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
        pytest.param('{"a": ' + "[" * 100_000, "nested too deeply", id="nesting"),
        pytest.param("text" + ",x" * limits.ROW_FIELDS, "more than the limit of 1,000 columns", id="columns"),
        pytest.param("x" * (limits.ROW_BYTES + 1), "row 1: the row is longer than the limit", id="long line"),
        pytest.param("thread_id,id,text\n" + '"a\n",' * 500_000, "row 2: the row is longer", id="long row"),
        pytest.param(gzip.compress((" " * 1000 + "\n").encode() * 20_000), "more than 200 times", id="gzip bomb"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(encoding):
    assert read(CLEAN.encode(encoding), encoding=encoding)[0].text == "Yes, café"


@pytest.mark.parametrize(
    ("options", "outcome", "expected"),
    [
        ("", "Yes", [0, 1]),
        ("", "0.0", [1, 0]),
        ("", "n/a", None),
        ("red|blue|None", "BLUE", [0, 1, 0]),
        ("red|blue|None", "None", [0, 0, 1]),
        ("\"['2', 'it\\'s 1', '0']\"", "2", [0, 0, 1]),
    ],
)
def test_an_outcome_is_an_index_or_a_name(options, outcome, expected):
    [row] = read(f"thread_id,title,options,outcome\nq,Which?,{options},{outcome}")
    assert row.outcome_probabilities == expected


@pytest.mark.parametrize("cell", ["0.25", "0,25", "25%", "[0.75, 0.25]", "0,75|0,25", "0.75, 0.25"])
def test_probabilities_are_read_as_one_an_option(cell):
    [row] = read(f"thread_id;time;probabilities\nq;2024-03-14;{cell}")
    assert row.probabilities == [0.75, 0.25]


def test_a_table_is_told_by_its_columns_and_then_by_its_name():
    assert read(CLEAN, "ratings.csv")[0].table == "comments"
    assert read("thread_id,title,text\nq,Rain?,Tomorrow", "questions.csv")[0].table == "questions"


def test_a_folder_gives_the_files_named_after_tables(tmp_path):
    for name in ("comments.CSV", "more/ratings.jsonl.gz", "manifest.json", "README.md", ".old/comments.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    sources, passed_over = find_sources([tmp_path])
    assert [each.content.name for each in sources] == ["comments.CSV", "ratings.jsonl.gz"]
    assert passed_over == [str(tmp_path / "manifest.json")]


def test_any_row_may_describe_its_thread():
    first, second = read_threads(source("thread_id,text,thread_title\na,one,\nb,two,\na,three,Late title"))
    assert (first.title, [each.id for each in first.comments], second.title) == ("Late title", ["1", "3"], "")


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["id", "text", "time", "likes", "score", "by_op", "site", "rating"]), values))
def test_any_record_is_read_as_storable_text_or_refused(fields):
    try:
        [row] = read_comments(source(json.dumps({"id": "1", "text": "x"} | fields)))
    except InputError as error:
        message = str(error)
    else:
        message = repr((row.id + row.text + row.site).encode())
        assert "\0" not in row.text
    assert message.isprintable()


names = st.sampled_from(["a1", "a1", "t:1.0", "NULL", " a ", "1E+17", "é", "", None])
votes = st.sampled_from([None, 0, 3, 3.0, 3, -2, 2.5, True])
times = st.sampled_from(
    [None, "2024-03-14T12:00:00Z", "2024-03-14T12:00:00.5+05:30", "2024-03-14", "1901-01-01T00:00:00Z"]
)


@settings(max_examples=400)
@given(
    st.fixed_dictionaries(
        {"id": st.just("a1") | names, "thread_id": st.just("t") | names, "text": st.text(" a\0\u0301")},
        optional=dict.fromkeys(("site", "parent_id", "author", "thread_title"), names)
        | dict.fromkeys(("likes", "dislikes", "score", "by_op"), votes)
        | dict.fromkeys(("time", "thread_time"), times),
    )
)
def test_the_shortcut_for_tidy_lines_changes_no_result(fields):
    def outcome(record):
        try:
            return repr(read(f"{AS_JSON}\n{json.dumps(record)}", site="club"))
        except InputError as error:
            return str(error)

    assert outcome(fields) == outcome(fields | {"unknown, so the usual way": None})
