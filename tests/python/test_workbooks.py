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
