import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.models import hub_cache, removal
from wolfdesk.inference.models.catalogue import Catalogue, Entry

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WHOLE = ["config.json", "model.safetensors", "tokenizer.json"]


@pytest.fixture
def own(home):
    def load(text):
        home.mkdir(exist_ok=True)
        (home / "models.toml").write_bytes(text.encode())
        return Catalogue.load()

    return load


def folder_of(path, names):
    path.mkdir(parents=True)
    for name in names:
        (path / name).touch()
    return path


@pytest.mark.parametrize(
    ("apple", "gibibytes", "name"),
    [
        (False, 256, "smollm2-135m"),
        (True, 8, "gemma-4-e2b"),
        (True, 16, "gemma-4-e4b"),
        (True, 24, "gemma-4-e4b"),
        (True, 32, "gemma-4-26b"),
        (True, 192, "gemma-4-26b"),
    ],
)
def test_the_default_follows_the_machine(monkeypatch, apple, gibibytes, name):
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: apple)
    monkeypatch.setattr(machine, "memory", lambda: gibibytes * 2**30)
    assert Catalogue.load().default().name == name


def test_the_cpu_model_plays_a_short_scripted_game_in_english():
    entry = Catalogue.load().find(SMOL)
    assert (entry.languages, entry.assist, entry.rounds) == (("en",), "script", 1)


@pytest.mark.parametrize(
    "typed",
    [" SmolLM2-135M ", "ｓｍｏｌｌｍ２－１３５ｍ", SMOL.lower(), f"https://huggingface.co/{SMOL}/tree/main"],
)
def test_a_model_is_found_however_it_is_typed(typed):
    entry = Catalogue.load().find(typed)
    assert (entry.name, entry.model) == ("smollm2-135m", SMOL)


def test_any_hub_id_or_folder_is_a_model(tmp_path, monkeypatch):
    folder = folder_of(tmp_path / "私の" / "Model 1", WHOLE)
    monkeypatch.chdir(tmp_path)
    hub, local = Catalogue.load().find("Some/Model-7B"), Catalogue.load().find("私の/Model 1/")
    assert (hub.name, hub.model, hub.folder) == ("Model-7B", "Some/Model-7B", None)
    assert (local.name, local.folder) == ("Model 1", folder)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("gema-4-e4b", "Did you mean gemma-4-e4b"),
        ("smollm2", "Did you mean smollm2-1.7b or smollm2-135m or smollm2-360m"),
        ("Qwen3.5-9B-4bit", r"Did you mean qwen3\.5-9b"),
        ("logik", "Did you mean logic"),
        ("Logic", "is a bot"),
        ("", "no model named ''. Give"),
        ("a/b/c", "no model named"),
        ("x" * 5000, "no model named"),
        ("./nowhere", "Cannot read the model folder"),
        ("~nobody-at-all/model", "Cannot read the model folder"),
        ("llama.Q4.GGUF", "is a GGUF file.*safetensors"),
    ],
)
def test_a_wrong_name_gets_the_nearest_or_its_cause(typed, message):
    with pytest.raises(WolfdeskError, match=message):
        Catalogue.load().find(typed)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["notes.txt"], "no config.json, model.safetensors, tokenizer.json"),
        (["config.json", "tokenizer.json", "pytorch_model.bin"], "no model.safetensors"),
        (["config.json", "tokenizer.json", "model-00002-of-00002.safetensors"], "no model-00001-of-00002"),
        (["model-q4.gguf"], "only GGUF"),
    ],
)
def test_a_folder_that_is_no_model_is_told_what_it_lacks(tmp_path, names, message):
    with pytest.raises(WolfdeskError, match=message):
        Catalogue.load().find(str(folder_of(tmp_path / "model", names)))


def test_a_file_of_a_model_is_not_its_folder(tmp_path):
    with pytest.raises(WolfdeskError, match="Give the model's folder"):
        Catalogue.load().find(str(folder_of(tmp_path / "model", WHOLE) / "model.safetensors"))


def test_the_users_file_changes_only_the_keys_that_it_gives(own):
    shipped = Catalogue.load().find("smollm2-135m")
    catalogue = own('default = "Qwen3-4B"\n[models.SmolLM2-135M]\ntemperature = 0.1')
    assert catalogue.find("smollm2-135m") == shipped.model_copy(update={"temperature": 0.1})
    assert (catalogue.own, catalogue.default().name) == (frozenset(), "qwen3-4b")


def test_a_name_given_to_another_model_inherits_nothing(own):
    catalogue = own('[models.smollm2-135m]\nmodel = "some/other"')
    entry = catalogue.find("smollm2-135m")
    assert (entry.model, entry.gigabytes, entry.assist) == ("some/other", None, "memo")


def test_a_replaced_default_is_still_the_default(own, monkeypatch):
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: False)
    assert own('[models.smollm2-135m]\nmodel = "some/other"').default().model == "some/other"


def test_a_file_as_people_type_it_equals_a_clean_one(own):
    clean = '[models."my-3.5b"]\nmodel = "a/B"\nassist = "coach"\nlanguages = ["ja"]\ntop_p = 0.5\n'
    typed = '\ufeff[Models.My-3.5B]\r\n\r\nMODEL = " ａ/Ｂ "\r\n'
    typed += '"ａｓｓｉｓｔ" = "Coach "\r\nLanguages = "ＪＡ"\r\nTop-P = 0.5\r\n'
    assert own(typed).find("my-3.5b") == own(clean).find("my-3.5b")


def test_a_relative_folder_is_beside_the_users_file(own, home):
    assert own('[models.mine]\nmodel = "./weights"').find("mine").folder == home / "weights"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[models.mine", "not valid TOML"),
        ('[mine]\nmodel = "a/b"', r"mine does not belong here.*\[models\.my-model\]"),
        ('[models]\nmodel = "a/b"', "needs a heading"),
        ("[models.mine]\ncontext = 9", "names no model"),
        ('[models.mine]\nmodel = "b"', "neither a Hugging Face id"),
        ('[models.mine]\nmodel = "a/b"\ntemprature = 1', "temprature: unknown key.*temperature"),
        ('[models.mine]\nmodel = "a/b"\ntop_p = 95', r"\[models\.mine\]: top_p"),
        ('[models.mine]\nmodel = "a/b"\ntemperature = nan', "temperature"),
        ('[models.mine]\nmodel = "a/b"\ncontext = true', "context"),
        ('[models.mine]\nmodel = "a/b"\nrevision = "../x"', "revision: .*branch"),
        ('[models.mine]\nmodel = "a/b"\nlanguages = ["fr"]', "languages.*'ja' or 'en'"),
        ('[models.mine]\nmodel = "a:b"\nbackend = "olama"', "backend: .*'ollama' or 'openai'"),
        ('[models.mine]\nmodel = "a/b"\nModel = "c/d"', "there twice"),
        ('[models.mine]\nmodel = "a/b"\n[models.Mine]\nmodel = "c/d"', "there twice"),
        ('[models.Random]\nmodel = "a/b"', "name of a bot"),
        ('default = "mine"', "default 'mine' names no model"),
    ],
)
def test_a_wrong_entry_is_named_with_its_file_and_fix(own, text, message):
    with pytest.raises(WolfdeskError, match=rf"models\.toml.*{message}"):
        own(text)


@pytest.mark.parametrize(
    "typed",
    ["smollm2-135m", " SmolLM2-135M ", "ｓｍｏｌｌｍ２－１３５ｍ", SMOL, f"https://huggingface.co/{SMOL}"],
)
def test_a_draft_is_named_as_any_model_is_and_serves_every_entry_of_those_weights(own, typed):
    catalogue = own(f'[models."smollm2-1.7b"]\nDraft = "{typed}"')
    entry = catalogue.find("smollm2-1.7b")
    assert catalogue.draft_for(entry).name == "smollm2-135m"
    assert catalogue.draft_for(Entry(name="saved", model=entry.model)).name == "smollm2-135m"
    assert catalogue.draft_for(catalogue.find("smollm2-360m")) is None


def test_a_draft_may_be_a_folder_beside_the_file_and_is_never_stored_or_taken_from_a_stored_entry(own, home):
    small = folder_of(home / "small", WHOLE)
    catalogue = own('[models.qwen3-4b]\ndraft = "./small"')
    entry = catalogue.find("qwen3-4b")
    assert catalogue.draft_for(entry).folder == small
    assert "draft" not in entry.model_dump()
    assert own("").draft_for(entry) is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('model = "a/b"\ndraft = "smol"', "draft 'smol' is not a model's name"),
        ('model = "a/b"\ndraft = ""', "draft '' is not"),
        ('model = "a/b"\ndraft = "x.gguf"', "draft 'x.gguf' is not"),
        ('model = "a/b"\ndraft = true', "draft"),
        ('model = "a/b"\ndraft = "mine"', "its own draft"),
        ('model = "a/b"\ndraft = "A/B"', "its own draft"),
        ('model = "b"\nbackend = "ollama"\ndraft = "smollm2-135m"', "local models only"),
        ('model = "a/b"\ndraft = "far"\n[models.far]\nmodel = "c"\nbackend = "ollama"', "local models only"),
    ],
)
def test_a_wrong_draft_is_refused_with_its_place(own, keys, message):
    with pytest.raises(WolfdeskError, match=rf"(?s)\[models.mine\].*{message}"):
        own(f"[models.mine]\n{keys}")


def test_an_entry_that_is_anothers_draft_is_not_removed(own):
    catalogue = own('[models.small]\nmodel = "a/b"\n[models.qwen3-4b]\ndraft = "Small"')
    with pytest.raises(WolfdeskError, match="small is the draft model of qwen3-4b"):
        removal.plan(catalogue, catalogue.find("small"))


def test_the_files_of_a_draft_stay_when_an_entry_for_them_is_removed(own, hub):
    catalogue = own('[models.small]\nmodel = "a/b"\n[models.qwen3-4b]\ndraft = "a/b"')
    hub_cache.storage_of(small := catalogue.find("small")).mkdir(parents=True)
    assert removal.plan(catalogue, small).stays_for == "qwen3-4b"


def test_a_missing_draft_folder_and_two_drafts_for_one_model_name_their_entries(own):
    catalogue = own('[models.one]\nmodel = "a/b"\n[models.two]\nmodel = "a/b"\ndraft = "./gone"')
    with pytest.raises(WolfdeskError, match=r"gives two a draft that cannot be used.*gone"):
        catalogue.draft_for(catalogue.find("one"))
    with pytest.raises(WolfdeskError, match="one and two are the same model"):
        own('[models.one]\nmodel = "a/b"\ndraft = "a/c"\n[models.two]\nmodel = "a/b"\ndraft = "a/d"')
