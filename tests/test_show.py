"""The diff, the drawing and the review page. The last two are opened in Chromium."""

import shutil
from xml.etree import ElementTree

import pytest
from conftest import normalizer
from playwright.sync_api import sync_playwright

HOSTILE = "</title></textarea><script>window.hit=1</script><img src=x onerror=hit=1> $rows \x1b[2J"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        if not (
            chromium := shutil.which("chromium")
            or shutil.which(playwright.chromium.executable_path)
        ):
            pytest.skip("needs chromium on the PATH")
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def test_the_diff_shows_changed_lines_and_lets_no_escape_through(command):
    typed = b"Rien.\nmerci bcp \x1b]0;x\x07\n"
    plain = command("diff", "-l", "fr", stdin=typed).stdout
    assert plain == b"2: merci [-bcp-]{+beaucoup+} \\x1b]0;x\\x07\n"
    coloured = command("diff", "-l", "fr", "--color", "always", stdin=typed).stdout
    assert b"\x1b[31;9mbcp\x1b[0m\x1b[32;1mbeaucoup\x1b[0m \\x1b" in coloured
    assert b"\x1b" not in command("explain", "merci \x1b[2J").stdout


def test_the_drawing_has_every_arc_and_marks_the_best_path(command, tmp_path):
    text = "sa va aujourd hui"
    assert command("explain", text, "-l", "fr", "--svg", "a.svg").returncode == 0
    lattice = normalizer("fr").lattice(text)
    assert (tmp_path / "a.svg").read_text(encoding="utf-8").strip() == lattice._repr_svg_()
    groups = ElementTree.parse(tmp_path / "a.svg").findall(f"{SVG}g")
    best = [group.find(f"{SVG}text").text for group in groups if group.get("class") == "best"]
    assert (len(groups), sorted(best)) == (len(lattice.arcs), ["aujourd'hui", "va", "ça"])


@pytest.mark.parametrize("text", [f"slt {HOSTILE} \0\ud800", "", "g pa le tps aujourd hui"])
def test_a_browser_shows_the_drawing_as_text_that_fits_its_boxes(page, tmp_path, text):
    (tmp_path / "a.svg").write_text(normalizer("fr").lattice(text).to_svg(), encoding="utf-8")
    page.goto((tmp_path / "a.svg").as_uri())
    assert page.evaluate("[window.hit, document.documentElement.tagName]") == [None, "svg"]
    assert page.evaluate(
        """[...document.querySelectorAll("g")].every((group) =>
            group.querySelector("text").getBBox().width <
            group.querySelector("rect").getBBox().width)"""
    )


def test_a_review_leads_to_a_keep_list(page, command, tmp_path):
    typed = f"merci bcp\nMerci BCP {HOSTILE}\nil a manger\nslt toi\n".encode()
    assert command("review", "-l", "fr", "-o", "a.html", stdin=typed).stderr == b""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    assert (page.evaluate("window.hit"), len(requests)) == (None, 1)

    rows = [row.locator("td").all_inner_texts() for row in page.locator("tbody tr").all()]
    assert sorted(row[0].strip() for row in rows) == ["bcp", "manger", "slt"]
    confidences = [int(row[3].rstrip("%")) for row in rows]
    assert confidences == sorted(confidences)
    (grouped,) = (row for row in rows if row[1] == "beaucoup")
    assert grouped[2] == "2"
    assert "</title></textarea><script>" in grouped[5]

    page.get_by_placeholder("Find").fill("beauc")
    page.locator("tbody input:visible").check()
    with page.expect_download() as download:
        page.get_by_role("button").click()
    download.value.save_as(tmp_path / "keep.txt")
    result = command("normalize", "-l", "fr", "--keep", "keep.txt", stdin=b"slt, merci bcp")
    assert result.stdout == b"salut, merci bcp"


def test_a_second_review_adds_to_the_first_keep_list(page, command, tmp_path):
    (tmp_path / "keep.txt").write_text("bcp\n</textarea>&amp\n")
    command("review", "-l", "fr", "--keep", "keep.txt", "-o", "a.html", stdin=b"slt, merci bcp")
    page.goto((tmp_path / "a.html").as_uri())
    page.locator("tbody input").check()
    assert page.get_by_label("Keep list").input_value() == "</textarea>&amp\nbcp\nslt\n"
