"""The panel beside the stage, with a tab each for the conversation, the claims, suspicion and the review."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Panel, column, row
from wolfdesk.ui.table.charts.suspicion_page import SuspicionPage
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.claims_board import ClaimsBoard
from wolfdesk.ui.table.talk.conversation import Conversation
from wolfdesk.ui.table.talk.find_bar import FindBar
from wolfdesk.ui.table.talk.review_page import ReviewPage
from wolfdesk.ui.wording import Wording

TABS = ("talk", "claims", "suspicion")
_PAGES = (*TABS, "review")
"""The review has a tab only in a replay, or once the game is over."""


class SideTabs(Panel):
    prompt_wanted = Signal(int)
    review_wanted = Signal()

    def __init__(self, claims: ClaimTags) -> None:
        super().__init__()
        say = Wording(claims.view.header.language)
        self.conversation = Conversation(claims)
        self.board = ClaimsBoard(claims)
        self.suspicion = SuspicionPage(claims)
        self.review = ReviewPage(claims.view.header)
        self.find_bar = FindBar(self.conversation, say)
        self.tabs = {
            name: Button(say(f"table_tab.{name}"), partial(self.turn_to, name), "leaf") for name in _PAGES
        }
        find = Button(say("table_find.name"), self.search, "leaf")
        keys = QKeySequence(QKeySequence.StandardKey.Find)
        find.setToolTip(keys.toString(QKeySequence.SequenceFormat.NativeText))
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(24)
        for page in (self.conversation, self.board, self.suspicion, self.review):
            self._pages.addWidget(page)
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setFont(theme.font(13, bold=True))
        head = row(*self.tabs.values(), None, find)
        head.setContentsMargins(10, 0, 8, 0)
        head.setSpacing(0)
        column(self, head, self.find_bar, margins=(0, 4, 0, 0), spacing=2).addWidget(self._pages, 1)
        for linked in (self.conversation, self.board):
            linked.followed.connect(self._follow)
        self.tabs["review"].clicked.connect(self.review_wanted)
        self.turn_to("talk")

    @property
    def tab(self) -> str:
        return _PAGES[self._pages.currentIndex()]

    def turn_to(self, tab: str) -> None:
        if tab != "talk":
            self.find_bar.hide()
        self._pages.setCurrentIndex(_PAGES.index(tab))
        for name, button in self.tabs.items():
            button.setChecked(name == tab)

    def offer_review(self, offered: bool) -> None:
        self.tabs["review"].setVisible(offered)
        if not offered and self.tab == "review":
            self.turn_to("talk")

    def search(self) -> None:
        self.turn_to("talk")
        self.find_bar.open()

    def show_claims(self, claims: ClaimTags) -> None:
        for page in (self.conversation, self.board, self.suspicion):
            page.show_claims(claims)

    def restyle(self) -> None:
        self.conversation.restyle()
        self.board.restyle()
        self.review.text.restyle()

    def _follow(self, kind: str, index: int) -> None:
        if kind == "prompt":
            self.prompt_wanted.emit(index)
        elif kind == "board":
            self.turn_to("claims")
        else:
            self.turn_to("talk")
            self.conversation.go_to(index)
            self.conversation.setFocus()
