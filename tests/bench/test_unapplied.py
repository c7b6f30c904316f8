"""A benchmark's report says which settings a server did not apply."""

from contextlib import closing

import pytest

from tests.inference.fake_server import Refuses, serving
from tests.lobby.test_servers import obliging
from wolfdesk.bench.kinds import KINDS, begin, kind_of
from wolfdesk.bench.report import render
from wolfdesk.inference.pool import ModelPool

RUNS = {
    "tournament": {"contestants": ["mine", "logic"], "village": "one-night", "rounds": 1, "lang": "en"},
    "probes": {"models": ["mine"], "villages": ["aiwolf5"], "languages": ["en"]},
}


@pytest.mark.parametrize("kind", RUNS)
async def test_a_report_warns_of_a_setting_that_was_refused(monkeypatch, home, kind):
    with serving(monkeypatch) as fake, closing(ModelPool()) as pool:
        home.mkdir(exist_ok=True)
        (home / "models.toml").write_text(fake.table("openai"))
        fake.answer = lambda body: Refuses(400, "No top_p") if "top_p" in body else obliging(body)
        run = begin(KINDS[kind](deals=1, seed=1, **RUNS[kind]))
        await kind_of(run).resume(run, pool)
    page = render(kind_of(run).report(run, "en"), "html")
    assert page.count("The server of mine refused") == page.count("refused top_p") == 1
