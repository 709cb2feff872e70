import pytest

from explorer.course import folders
from explorer.course.folders import FOLDER_VARIABLE
from explorer.data.catalogue import CATALOGUE

LESSON = """\
# Shops <b>and</b> prices

Each costs $5 or $6. See <script>x</script> [the **tree**](https://my.app/?dataset=My+shops&target=origin&max_depth=2&tour=one).

**Exercise.** How many leaves has [this one](/score?dataset=My+shops.csv&tour=two)?

<details><summary>Answer</summary>Eight</details>

## More

**Exercise.** Why? [Look](http://localhost:8501/prune?dataset=iris&tour=three&show=curve)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("course/datasets", "course/lessons"):
        (tmp_path / name).mkdir(parents=True)
    CATALOGUE["cars"].load().to_csv(tmp_path / "course/datasets/My shops.csv", sep=";", index=False)
    (tmp_path / "course/lessons/week1.md").write_text(LESSON, newline="\r\n")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "course"))
    return tmp_path / "course"


def test_her_table_joins_the_list_and_is_shared(folder, visit):
    user = visit("/")
    user.set("dataset", "My shops")
    other = visit(user.address)
    assert other.context.fit is user.context.fit and len(user.context.table.frame) == 406


def test_a_link_reaches_only_what_is_in_the_folders(folder, visit):
    (folder.parent / "secret.csv").write_text("a,b\n1,x\n2,y\n")
    (folder / "datasets/link.csv").symlink_to(folder.parent / "secret.csv")
    for name in ("../secret", "../../secret.csv", folder.parent / "secret.csv", "link", "cars.csv"):
        assert visit(f"/?dataset={name}").screen.unusable == ["dataset"]
    assert visit("/?lesson=../../docs/lesson").screen.unusable == ["lesson"]


def test_a_table_that_cannot_be_read_says_why(folder, visit):
    (folder / "datasets/bad.csv").write_text("a\n1\n2\n")
    user = visit("/")
    user.set("dataset", "bad")
    assert 'The table "bad" cannot be read. The table has only one column' in user.text


def test_a_student_follows_her_lesson_and_hands_in_answers(folder, visit):
    user = visit("/?lesson=week1")
    assert not user.warnings and user.link["max_depth"] == "2"
    assert "Each costs $5 or $6. See <script>x</script> the tree." in user.text
    user.click("Next")
    user.do({"max_depth": 1})
    user.set("answer_two", {"text": "<i>Two</i>", "pictures": [["Regions", "<svg/>"]]})
    user.click("Next")
    user.click("Download your answers")
    assert "Type your name first." in user.warnings
    user.set("student", {"text": "Zoë <K>"})
    user.click("Download your answers")
    ((name, report),) = user.visit.downloads
    assert name == "Zoë_K_week1_answers.html" and "Zoë &lt;K&gt;</b> answered 1 of 2" in report
    assert "&lt;i&gt;Two" in report and "max_depth=1" in report and "Not answered" in report
    assert "base64,PHN2Zy8+" in report and "Eight" not in report


def test_what_is_wrong_in_her_lesson_is_reported_by_line(folder, visit):
    links = [
        "/?dataset=iris&tour=a",
        "/?dataset=shops&tour=b",
        "/?dataset=My+shops&target=nope&tour=c",
        "/scores?dataset=iris&tour=d",
        "/?dataset=iris&depth=2&tour=e",
        "/?dataset=iris&max_depth=0&tour=f",
        "/?dataset=iris",
        "/?dataset=iris&tour=a",
    ]
    (folder / "lessons/bad.md").write_text(
        "\n\n".join(f"Words,\nand [a link]({each})." for each in links)
    )
    expected = ['no table "shops"', "target = nope", 'no page "scores"', 'no name "depth"']
    expected += ["max_depth = 0", "needs a name", "called tour=a"]
    for line, what, said in zip(
        range(5, 99, 3), expected, visit("/?lesson=bad").warnings, strict=False
    ):
        assert said.startswith(f"bad.md, line {line}: ") and what in said
    assert len(visit("/?lesson=bad").warnings) == len(expected)


def test_a_copied_step_opens_the_view_that_it_was_copied_from(folder, visit):
    teacher = visit("/prune?dataset=My+shops&target=mpg&leaves=3")
    step = teacher["copy_step"].data["copies"].replace("APP/", "https://my.app/")
    (folder / "lessons/copied.md").write_text(step)
    folders._listed.cache_clear()  # or wait a second
    student = visit("/?lesson=copied")
    assert not student.warnings and student["prune_heading"].data == teacher["prune_heading"].data
