"""The diff, the drawing and the review page. The last two are opened in Chromium."""

import shutil
from xml.etree import ElementTree

import pytest
from conftest import ROOT, normalizer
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


def saved(page, tmp_path, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    download.value.save_as(tmp_path / name)
    return (tmp_path / name).read_text(encoding="utf-8")


def test_a_review_leads_to_lists_that_normalize_takes(page, command, tmp_path):
    typed = f"merci bcp\nMerci BCP {HOSTILE}\nil a manger\nslt toi\nRien.\n".encode()
    assert command("review", "-l", "fr", "-o", "a.html", stdin=typed).stderr == b""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    assert (page.evaluate("window.hit"), len(requests)) == (None, 1)
    assert "Messages changed: 4 of 5" in page.locator("header").inner_text()

    def column(name):
        return [row.get_attribute(f"data-{name}") for row in page.locator("tbody tr").all()]

    assert column("damage") == sorted(column("damage"), reverse=True)
    page.get_by_role("button", name="Edit").click()
    assert (column("typed"), column("count")) == (["bcp", "manger", "slt"], ["2", "1", "1"])
    assert "</title></textarea><script>" in page.locator("[data-typed=bcp]").text_content()

    page.locator("[data-typed=manger]").get_by_label("Reject").check()
    page.locator("[data-typed=slt]").get_by_label("Always write").fill('"coucou"')
    page.get_by_placeholder("Find").fill("beauc")
    page.locator("[name=keep]:visible").check()
    page.reload()
    assert page.locator("tr.decided").count() == 3
    flags = []
    for name in ("keep.txt", "reject.tsv", "replace.tsv"):
        saved(page, tmp_path, name)
        flags += [f"--{name[:-4]}", name]
    result = command("normalize", "-l", "fr", *flags, stdin=b"slt, merci bcp pr tout\nil a manger")
    assert result.stdout == b'"coucou", merci bcp pour tout\nil a manger'


def test_a_second_review_adds_to_the_first_keep_list(page, command, tmp_path):
    (tmp_path / "keep.txt").write_text('bcp\n"></textarea>&amp\n')
    command("review", "-l", "fr", "--keep", "keep.txt", "-o", "a.html", stdin=b"slt, merci bcp")
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_label("Keep word").check()
    assert saved(page, tmp_path, "keep.txt") == '"""></textarea>&amp"\nbcp\nslt\n'


@pytest.mark.parametrize("width", [400, 1200])
def test_the_review_fits_the_window(page, command, tmp_path, width):
    command("review", ROOT / "examples/messages.txt", "-o", "a.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "a.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
