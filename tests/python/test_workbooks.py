"""Excel's sheets as people save them."""

import datetime
import zipfile

import neural
import openpyxl
import pytest

HEADER = ["label", "score", "day"]
DAY = datetime.datetime(2024, 2, 29)
ROWS = [[True, 0.9, DAY], [False, 1e-12, DAY], [True, 2e-12, DAY], [False, 0.123456789012, DAY]]


@pytest.fixture
def save(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")  # Its first sheet is empty.
        return tmp_path / "book.xlsx"

    return save


def test_a_title_empty_rows_and_other_sheets_change_nothing(save):
    untidy = [[], ["Results of March"], [], HEADER, *ROWS[:2], [], *ROWS[2:]]
    path = save(notes=[["By Ann"], ["Final"]], hidden=[HEADER, ROWS[0]], results=untidy)
    result = neural.evaluate(path, by="day")
    assert result.curve().thresholds.tolist() == [0.9, 0.123456789012, 2e-12, 1e-12]
    assert [part["slice"] for part in result.slices] == ["2024-02-29"]
    assert [(one["file"], one["line"]) for one in result.mistakes] == [(f"{path}[results]", 8)]


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#VALUE!", "#NUM!"])
def test_an_error_cell_is_a_missing_value(save, error):
    path = save(results=[HEADER, *ROWS, [True, error, DAY]])
    with pytest.raises(neural.Error, match=r"line 6, column score"):
        neural.evaluate(path)
    assert neural.evaluate(path, skip_invalid=True).skipped_rows == 1


def test_one_of_several_tables_must_be_named(save):
    path = save(train=[HEADER, *ROWS], test=[HEADER, *ROWS[:2]])
    with pytest.raises(neural.Error, match=r'"train" and "test"') as caught:
        neural.evaluate(path)
    assert caught.value.option == "sheet"
    assert neural.evaluate(path, sheet="Test").rows == neural.evaluate(path, sheet=3).rows == 2
    with pytest.raises(neural.Error, match='no sheet "valid"'):
        neural.evaluate(path, sheet="valid")


def test_workbooks_that_are_refused(save):
    with pytest.raises(neural.Error, match="is empty"):
        neural.evaluate(path := save())
    for content, words in (b"<", "damaged"), (bytes(129 * 2**20), "unpacks to over"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/workbook.xml", content)
        with pytest.raises(neural.Error, match=words):
            neural.evaluate(path)


def edited(path, edit):
    book = openpyxl.load_workbook(path)
    edit(book)
    book.save(path)
    return path


def test_a_merged_cell_stands_for_all_that_it_covers(save):
    rows = [[None, *row[:2], shop] for row, shop in zip(ROWS, ["a", None, "b", None], strict=True)]
    path = save(results=[[None, "Results"], [None, "label", "score", "shop"], *rows])
    edited(
        path, lambda book: [book["results"].merge_cells(at) for at in ("B1:D1", "D3:D4", "D5:D6")]
    )
    slices = neural.evaluate(path, by="shop").slices
    assert [(part["slice"], part["rows"]) for part in slices] == [("a", 2), ("b", 2)]


def test_a_duration_is_its_seconds(save):
    spans = [datetime.timedelta(hours=hours) for hours in (0.5, 30, 2000, -2)]
    path = save(results=[["label", "wait"], *zip([0, 1, 1, 0], spans, strict=True)])
    curve = neural.evaluate(path, scores="wait", raw=True).curve()
    assert curve.thresholds.tolist() == [7_200_000, 108_000, 1_800, -7_200]


def test_the_faults_of_an_unused_sheet_do_not_matter(save):
    def spoil(book):
        book["hidden"]["A1"].data_type = "e"
        book["hidden"]["XFD1048576"] = "x"
        book["notes"]["A1"].data_type = "e"

    path = save(notes=[["#SPILL!"]], hidden=[["#CALC!"]], results=[HEADER, *ROWS])
    assert neural.evaluate(edited(path, spoil)).rows == 4
    with pytest.raises(neural.Error, match="stray cell, XFD1048576"):
        neural.evaluate(path, sheet="hidden")
