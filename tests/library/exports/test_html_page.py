import base64
import hashlib
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from tests.games import played
from tests.library.specimens import saturated, specimen, theft, truce
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village
from wolfdesk.library.exports import export


class Page(HTMLParser):
    def __init__(self, view):
        super().__init__()
        self.source = export(view, "html").decode()
        self.elements, self.texts = [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]

    def between(self, start, end):
        return self.source.split(start, 1)[1].split(end, 1)[0]


def test_a_page_of_all_fifteen_portraits_refers_to_nothing_outside_itself():
    page = Page(played(Village(name="full", roles={Role.WEREWOLF: 3, Role.VILLAGER: 12})))
    tags, ids = [tag for tag, _ in page.elements], page.values("id")
    assert page.source.startswith("<!DOCTYPE html>")
    assert (tags.count("symbol"), tags.count("style"), tags.count("script")) == (15, 1, 0)
    assert len(ids) == len(set(ids))
    assert set(page.values("href")) <= {f"#{name}" for name in ids}
    assert page.values("src") == page.values("style") == []
    assert "://" not in page.source


def test_the_policy_allows_the_pages_own_style_and_nothing_else():
    page = Page(specimen())
    digest = base64.b64encode(hashlib.sha256(page.between("<style>", "</style>").encode()).digest()).decode()
    assert page.values("http-equiv") == ["Content-Security-Policy"]
    assert page.values("content")[0] == (
        f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    )


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "</title><!--", "{{ 7 * 7 }}&lt;"]
)
@pytest.mark.parametrize("record", [specimen, theft])
def test_markup_stays_text(record, text):
    page = Page(saturated(text, record()))
    assert page.elements == Page(saturated("x", record())).elements
    assert text in page.texts


def test_a_portrait_is_never_read_from_a_path(tmp_path):
    (tmp_path / "private.svg").write_text("<svg>private</svg>")
    view = specimen()
    for portrait in (str(tmp_path / "private"), "../portraits/alice", "*", ""):
        characters = tuple(replace(character, portrait=portrait) for character in view.header.characters)
        page = Page(replace(view, header=replace(view.header, characters=characters)))
        assert "<symbol" not in page.source
        assert "ア" in page.texts, "an initial stands in for the portrait"


def test_a_vote_chart_has_a_bar_of_voters_for_each_target():
    rows = Page(specimen()).between('<table class="chart">', "</table>").split("<tr class=")[1:]
    bars = [(row.split('"')[1], [seat for seat in range(1, 8) if f'"#seat{seat}"' in row]) for row in rows]
    assert bars == [("most", [1, 3, 5]), ("most", [2, 4, 6]), ("fewer", [7])]


def test_peace_has_its_own_bar():
    rows = Page(truce()).between('<table class="chart">', "</table>").split("<tr class=")[1:]
    assert [(row.split('"')[1], row.count("#seat")) for row in rows] == [("most peace", 4), ("fewer", 1)]


def test_a_centre_card_lies_face_down_unless_the_view_has_seen_it():
    def centre(viewer):
        return [name for name in Page(truce().seen_by(viewer)).values("class") if name.startswith("card ")][
            8:
        ]

    assert centre(1) == ["card werewolves", "card village", "card down"]
    assert centre("public") == ["card down"] * 3


def test_a_mark_stands_between_the_speaker_and_the_words():
    page = Page(specimen())
    assert ">定型文<" in page.between("解説：信頼を得る。", "アリスさんには投票しません。")
    assert "予定外の自白" in page.between("アリスさんには投票しません。", "僕は人狼です。")
