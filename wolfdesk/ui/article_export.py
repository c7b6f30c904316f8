"""Saves an article from the window. Its pictures are drawn on Qt's thread, and written on another."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage

from wolfdesk.library.exports.article import Article, Subject
from wolfdesk.review.article import article_of
from wolfdesk.review.review import Review, review_of
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.file_dialogs import ask_where, png_of
from wolfdesk.ui.session.game_thread import BackgroundTask, in_thread
from wolfdesk.ui.table.article_pictures import draw


def offer_article(app: AppContext, moment: Moment, review: Review | None = None) -> None:
    """Writes a game's article, and asks where to save it."""
    thoughts = app.exports_thoughts
    writing = app.run_task(
        in_thread(lambda: article_of(review or review_of(moment.record), thoughts=thoughts))
    )
    writing.done.connect(lambda article: ask_and_save(app, article, file_name(moment), draw))


def file_name(moment: Moment) -> str:
    """It suits Zenn, which wants 12 to 50 letters, digits and hyphens."""
    return f"wolfdesk-game-{moment.game or 'article'}.md"


def ask_and_save(
    app: AppContext, article: Article[Subject], name: str, draw: Callable[[Subject], QImage]
) -> None:
    ask_where(app, app.window, app.say("review.article_title"), name, lambda to: save(app, article, to, draw))


def save(
    app: AppContext, article: Article[Subject], path: Path, draw: Callable[[Subject], QImage]
) -> BackgroundTask:
    images = {id(picture.subject): draw(picture.subject) for picture in article.pictures}
    saving = app.run_task(in_thread(article.save, path, lambda subject: png_of(images[id(subject)])))
    saving.done.connect(lambda _: app.announced.emit(app.say("review.saved", name=path.name)))
    return saving
