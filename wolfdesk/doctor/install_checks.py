"""The checks that Wolfdesk is completely installed, and that a game can be played, saved and exported."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.game.view import Language, View
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library import exports, importing
from wolfdesk.library.store import Library
from wolfdesk.library.villages import load_village, shipped_key, village_names
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.paths import ASSETS
from wolfdesk.players.model import PromptFiles

_SHIPPED = (
    *("icon.svg", "personas/settings.toml", "villages/standard.toml", "styles/controls.qss"),
    "read_aloud.toml",
    *(f"templates/{page}.{kind}" for page in ("game", "report") for kind in ("html", "css")),
    *(f"personas/{language}.toml" for language in LANGUAGES),
)
_IN_EACH_LANGUAGE = {"phrases": "*.toml", "playbooks": "*.md", "prompts": "*.txt"}
_IN_ONE_LANGUAGE = ("interpreter.toml", "foreign.toml")
_LATE_IMPORTS = ("openai.resources.chat", "ollama", "keyring.backends.macOS", "websockets.asyncio.client")
"""Modules imported only for servers, keys or contests, so no other check would notice them missing."""


def assets(ctx: CheckContext) -> Finding:
    if missing := sorted(_missing_assets()):
        return _missing_finding(ctx, missing)
    for language in LANGUAGES:
        PromptFiles.load(language)
    for name in village_names():
        load_village(shipped_key(name))
    return ctx.say.finding(CheckStatus.OK, "assets", files=sum(path.is_file() for path in ASSETS.rglob("*")))


def architectures(ctx: CheckContext) -> Finding:
    from wolfdesk.inference.checks import mlx_info

    if missing := list(mlx_info.missing_parts()):
        return _missing_finding(ctx, missing)
    return Finding(CheckStatus.OK, ", ".join(mlx_info.FAMILIES))


def clients(ctx: CheckContext) -> Finding:
    import httpx

    for name in _LATE_IMPORTS:
        import_module(name)
    httpx.create_ssl_context()  # It reads the certificates that every download needs.
    return ctx.say.finding(CheckStatus.OK, "clients")


async def bot_game(ctx: CheckContext) -> Finding:
    for language, village in zip(LANGUAGES, ("aiwolf5", "one-night"), strict=True):
        record = await played_by_bots(ctx, language, village)
        for name in exports.FORMATS:
            file = ctx.scratch / f"人狼 {name}.{exports.SUFFIXES[name]}"
            exports.save(record, name, file)
            if name in exports.RECORDS:
                is_whole = importing.read(file).events == record.events
            else:
                is_whole = record.header.name(1) in file.read_text(encoding="utf-8")
            if not (is_whole and record.board.winner):
                return ctx.say.finding(CheckStatus.FAILED, "lost_game", format=name)
    return ctx.say.finding(CheckStatus.OK, "game", formats=", ".join(exports.FORMATS))


async def played_by_bots(ctx: CheckContext, language: Language, village: str) -> View:
    """Play a game of logic bots, and return its record as read back from the disk."""
    with ctx.empty_data_folder(), Library() as library:
        setup = Setup(village, model="logic", language=language, rounds=1, seed=1, personas="shipped")
        table = await Lobby(library, ctx.pool).start(setup)
        await table.run()
        return library.load(table.game)


def _missing_assets() -> Iterator[str]:
    portraits = (f"portraits/{character.portrait}.svg" for character in cast(MOST_SEATS, "en"))
    yield from (name for name in (*_SHIPPED, *portraits) if not (ASSETS / name).is_file())
    for kind, pattern in _IN_EACH_LANGUAGE.items():
        folders = [ASSETS / kind / language for language in LANGUAGES]
        held = {folder: {path.relative_to(folder) for path in folder.rglob(pattern)} for folder in folders}
        anywhere = {name for names in held.values() for name in names}
        wanted = {name for name in anywhere if name.name not in _IN_ONE_LANGUAGE} or {Path(pattern)}
        for folder, names in held.items():
            yield from (str(folder.relative_to(ASSETS) / name) for name in wanted - names)


def _missing_finding(ctx: CheckContext, missing: list[str]) -> Finding:
    listed = ", ".join(missing[:8]) + ", …" * (len(missing) > 8)
    return ctx.say.finding(CheckStatus.FAILED, "missing", missing=listed)
