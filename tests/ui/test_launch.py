import pytest

from explorer.ui.launch import file_among


def test_the_file_is_told_from_the_flags(tmp_path):
    table = tmp_path / "my table.csv"
    table.touch()
    assert file_among(["app.py", "--server.port", "8600"]) is None
    assert file_among(["app.py", "--server.port", "8600", str(table)]) == table
    assert file_among(["app.py", str(table), "--server.headless=true"]) == table


@pytest.mark.parametrize(
    ("names", "message"),
    [(["absent.csv"], "cannot find the file absent.csv"), (["a", "b"], "one file")],
)
def test_a_wrong_name_stops_the_command(names, message):
    with pytest.raises(SystemExit, match=message):
        file_among(["app.py", *names])
