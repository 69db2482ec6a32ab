"""What --set keeps of a Parquet file, and files that need care to read."""

import datetime
import json
import random
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest

from flipfast import BoardError, FlipfastError, distances, solve_file

pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
ONE = "1100/1000/0000/0000"


def label(name="t.parquet"):
    solve_file(name, name, set_fields={"par": "distance"})
    return pq.ParquetFile(name)


@pytest.mark.parametrize(
    ("value", "is_kept"),
    [
        *[
            (value, False)
            for value in ("interval 90 second", "'10:00:00+02'::timetz", "1::variant", "[interval 1 day]")
        ],
        *[(value, True) for value in ("1::int", "1.5::decimal(4,1)", "now()", "uuid()", "map{1:2}", "{'a': [1]}")],
    ],
)
def test_a_type_is_kept_or_the_file_is_left_whole(value, is_kept):
    duckdb = pytest.importorskip("duckdb")
    duckdb.sql(f"""copy (select '{ONE}' board, {value} "t (x)") to 't.parquet'""")
    query, stored = """select typeof("t (x)"), "t (x)"::text from 't.parquet'""", Path("t.parquet").read_bytes()
    if is_kept:
        before = duckdb.sql(query).fetchall()
        assert label().read()["par"].to_pylist() == [1] and duckdb.sql(query).fetchall() == before
        return
    with pytest.raises(FlipfastError, match=r"the column 't \(x\)'"):
        label()
    assert Path("t.parquet").read_bytes() == stored


def test_the_footer_is_kept():
    polars = pytest.importorskip("polars")
    polars.DataFrame({"board": [ONE]}).write_parquet("t.parquet", metadata={"licence": "CC-BY"})
    assert label().metadata.metadata[b"licence"] == b"CC-BY"


def test_each_column_keeps_its_codec():
    table, codecs = (
        pa.table({"board": [ONE], "x": [[1]], "y": [2]}),
        {"board": "gzip", "x.list.item": "zstd", "y": "none"},
    )
    pq.write_table(table, "t.parquet", compression=codecs, use_compliant_nested_type=False)
    group = label().metadata.row_group(0)
    assert [group.column(at).compression for at in range(4)] == ["GZIP", "ZSTD", "UNCOMPRESSED", "GZIP"]


def test_small_dictionaries_that_differ_between_row_groups():
    kind, names = pa.dictionary(pa.int8(), pa.string()), [f"n{n}" for n in range(300)]
    with pq.ParquetWriter("t.parquet", pa.schema({"board": pa.string(), "tag": kind})) as writer:
        for start in range(0, 300, 100):
            writer.write_table(pa.table({"board": [ONE] * 100, "tag": pa.array(names[start : start + 100], kind)}))
    before = pq.read_schema("t.parquet").field("tag")  # Old versions of pyarrow widen the indices as they read.
    file = label()
    assert file.schema_arrow.field("tag") == before
    assert [tag for n in range(3) for tag in file.read_row_group(n)["tag"].to_pylist()] == names


def test_batches_are_sized_by_their_bytes():
    from flipfast.readers.arrays.parquet import BATCH_BYTES, parquet_batches

    pq.write_table(pa.table({"board": [ONE] * 3000, "wide": ["x" * 10_000] * 3000}), "t.parquet")
    batches = list(parquet_batches(pq.ParquetFile("t.parquet"), None))
    assert sum(map(len, batches)) == 3000 and max(batch.nbytes for batch in batches) < 1.1 * BATCH_BYTES


def test_a_type_that_pyarrow_lacks_is_named_as_the_cause():
    polars = pytest.importorskip("polars")
    polars.DataFrame({"board": [ONE], "x": polars.Series([1], dtype=polars.Int128)}).write_parquet("t.parquet")
    with pytest.raises(BoardError, match=r"pyarrow cannot read .*64 bits"):
        distances(Path("t.parquet"))


SPARK, AVRO = b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema"


@pytest.mark.parametrize(
    ("key", "kept", "types"),
    [
        (SPARK, {"type": "interval second", "metadata": {"comment": "x"}}, ["integer", "long", "string"]),
        (AVRO, {"type": {"type": "enum", "name": "e"}}, [["null", kind] for kind in ("int", "long", "string")]),
    ],
    ids=["Spark", "Avro"],
)
def test_a_list_of_the_columns_gets_the_new_ones(key, kept, types):
    fields = [{"name": name, **kept} for name in ("board", "Par", "took")]
    footer = {key: json.dumps({"doc": "levels", "fields": fields})}
    pq.write_table(pa.table({"board": [ONE], "Par": ["?"], "took": [9]}).replace_schema_metadata(footer), "t.parquet")
    solve_file("t.parquet", "t.parquet", set_fields={"par": "distance", "ways": "ways", "moves": "moves"})
    listed = json.loads(pq.read_metadata("t.parquet").metadata[key])
    board, par, took, *new = listed["fields"]
    assert (listed["doc"], board, took) == ("levels", fields[0], fields[2])
    assert [each["name"] for each in (par, *new)] == ["Par", "ways", "moves"]
    assert [each["type"] for each in (par, *new)] == types


def test_a_list_of_the_columns_that_nothing_can_read_is_dropped():
    pq.write_table(pa.table({"board": [ONE]}).replace_schema_metadata({SPARK: "{}", b"own": "1"}), "t.parquet")
    file = label()
    assert SPARK not in file.metadata.metadata and file.schema_arrow.metadata == {b"own": b"1"}


NANOSECONDS, FAR = 1600000000123456789, datetime.datetime(9999, 12, 31)
NESTINGS = {
    "plain": lambda array: array,
    "list": lambda array: pa.ListArray.from_arrays([0, 1, 2], array),
    "struct": lambda array: pa.StructArray.from_arrays([array], ["x"]),
    "map": lambda array: pa.MapArray.from_arrays([0, 1, 2], ["a", "b"], array),
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
@pytest.mark.parametrize("units", [["ns"], ["us"], ["ns", "us"]], ids="+".join)
def test_int96_timestamps_are_kept_or_the_file_is_left_whole(nest, units):
    # Of the times before 1970, pyarrow 22 and older write only midnight as valid INT96.
    values = {"ns": [NANOSECONDS, None], "us": [FAR, datetime.datetime(1500, 1, 2)]}
    columns = {unit: nest(pa.array(values[unit], pa.timestamp(unit))) for unit in units}
    pq.write_table(pa.table({"board": [ONE] * 2, **columns}), "t.parquet", flavor="spark", store_schema=False)
    before = [pq.read_table("t.parquet", columns=[unit], coerce_int96_timestamp_unit=unit) for unit in units]
    with pytest.raises(FlipfastError, match="both nanoseconds and years") if len(units) > 1 else nullcontext():
        label()
    assert [pq.read_table("t.parquet", columns=[unit], coerce_int96_timestamp_unit=unit) for unit in units] == before


def test_a_physical_type_that_would_change_is_refused():
    from flipfast.readers.arrays import parquet

    table = pa.table({"board": [ONE], "at": pa.array([1], pa.timestamp("ns"))})
    pq.write_table(table, "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    writer = pq.ParquetWriter
    with (
        mock.patch.object(parquet.pq, "ParquetWriter", lambda file, schema, **_: writer(file, schema)),
        pytest.raises(FlipfastError, match="the column 'at', int96"),
    ):
        label()


@pytest.mark.parametrize("categories", [20_000, 100_000])
def test_many_categories_do_not_swell_the_file(categories):
    rng = random.Random(0)
    who = pa.array([f"player-{rng.randrange(categories):08}" for _ in range(300_000)]).dictionary_encode()
    pq.write_table(pa.table({"board": [ONE] * len(who), "who": who}), "t.parquet")
    size = Path("t.parquet").stat().st_size
    assert label().read()["who"].to_pylist() == who.to_pylist() and Path("t.parquet").stat().st_size < 2 * size


def test_the_sort_order_and_field_ids_are_kept():
    schema = pa.schema(
        [("id", pa.int8()), pa.field("par", pa.int8(), metadata={"PARQUET:field_id": "7"}), ("board", pa.string())]
    )
    table = pa.table([[1, 2, 0, 3], [9] * 4, [ONE] * 4], schema=schema)
    order = [pq.SortingColumn(at) for at in range(3)]
    pq.write_table(table, "t.parquet", row_group_size=2, sorting_columns=order)
    file = label()
    groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
    assert [(group.num_rows, group.sorting_columns) for group in groups] == [(2, (order[0],))] * 2
    assert file.schema_arrow.field("par").metadata == {b"PARQUET:field_id": b"7"}


@pytest.mark.skipif(not hasattr(pq.ColumnChunkMetaData, "bloom_filter_offset"), reason="this pyarrow cannot see them")
def test_bloom_filters_are_kept():
    pq.write_table(pa.table({"board": [ONE], "id": [1]}), "t.parquet", bloom_filter_options={"id": {"ndv": 9}})
    group = label().metadata.row_group(0)
    assert [bool(group.column(at).bloom_filter_offset) for at in range(3)] == [False, True, False]


@pytest.mark.skipif(not hasattr(pa.ipc.RecordBatchFileReader, "metadata"), reason="this pyarrow cannot see it")
def test_the_footer_of_an_arrow_file_is_kept():
    table = pa.table({"board": [ONE]})
    with pa.ipc.new_file("t.arrow", table.schema, metadata={"licence": "CC-BY"}) as writer:
        writer.write_table(table)
    solve_file("t.arrow", "out.arrow", set_fields={"par": "distance"})
    assert pa.ipc.open_file("out.arrow").metadata == {b"licence": b"CC-BY"}


def test_the_older_lz4_codec():
    pq.write_table(pa.table({"board": [ONE]}), "t.parquet", compression="lz4")
    # In the footer, the codec follows the column's path. It is doubled there: LZ4_RAW is 7, and the older LZ4 is 5.
    Path("t.parquet").write_bytes(Path("t.parquet").read_bytes().replace(b"\x05board\x15\x0e", b"\x05board\x15\x0a"))
    assert pq.read_metadata("t.parquet").row_group(0).column(0).compression != "LZ4_RAW"
    assert label().read().to_pydict() == {"board": [ONE], "par": [1]}


@pytest.mark.parametrize(
    ("source", "dest"), [("s.arrow", "s.arrow"), ("s.arrow", "t.arrow"), ("s.feather", "s.feather")]
)
def test_an_arrow_stream_stays_a_stream(source, dest):
    table = pa.table({"board": [ONE]})
    with pa.ipc.new_stream(source, table.schema) as writer:
        writer.write_table(table)
    solve_file(source, dest, set_fields={"par": "distance"})
    assert pa.ipc.open_stream(dest).read_all().to_pydict() == {"board": [ONE], "par": [1]}


@pytest.mark.parametrize("format", ["parquet", "feather"])
@pytest.mark.parametrize(
    "labels",
    [
        lambda pandas: pandas.RangeIndex(2),
        lambda pandas: [0.5, 1.5],
        lambda pandas: pandas.date_range("2020", periods=2, tz="UTC"),
        lambda pandas: pandas.MultiIndex.from_tuples([("a", "x"), ("a", "y")], names=["one", "two"]),
        lambda pandas: pandas.MultiIndex.from_tuples([("a", 1), ("b", 2)]),
    ],
    ids=["integers", "floats", "dates", "a MultiIndex", "a MultiIndex with integers"],
)
def test_pandas_reads_the_table_whatever_its_labels(format, labels):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([[ONE, 5]], index=["first"], columns=labels(pandas))
    getattr(frame, f"to_{format}")("t")
    column = pa.Table.from_pandas(frame).column_names[0]
    for _ in range(2):  # The second time replaces the column.
        solve_file("t", "t", column=column, set_fields={"par": "distance"})
        found = getattr(pandas, f"read_{format}")("t")
        assert found.values.tolist() == [[ONE, 5, 1]] and found["par"].to_dict() == {"first": 1}
        assert found.columns.names == frame.columns.names


@pytest.mark.parametrize("key", ["parquet.avro.schema", "avro.schema"])
@pytest.mark.parametrize("name", ["min-moves", "2nd", "é"])
def test_a_name_that_avro_cannot_list_is_refused(key, name):
    listed = json.dumps({"type": "record", "name": "r", "fields": [{"name": "board", "type": "string"}]})
    pq.write_table(pa.table({"board": [ONE]}, metadata={key: listed}), "t.parquet")
    before = Path("t.parquet").read_bytes()
    with pytest.raises(FlipfastError, match="Avro"):
        solve_file("t.parquet", "t.parquet", set_fields={name: "distance"})
    assert Path("t.parquet").read_bytes() == before
    pq.write_table(pa.table({"board": [ONE]}), "t.parquet")
    assert solve_file("t.parquet", "t.parquet", set_fields={name: "distance"}).boards == 1
