"""What --set keeps of a Parquet file, and files that need care to read."""

from pathlib import Path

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
