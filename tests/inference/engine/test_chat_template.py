import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import AddedToken, normalizers

from wolfdesk.inference.backend import Prompt
from wolfdesk.inference.checks.tiny_models import CHATS
from wolfdesk.inference.engine.chat_template import Chat
from wolfdesk.inference.engine.runtime import load_tokenizer

PROMPT = Prompt("\n The rules.\n\n", "私は占い師です。\n", "Speak. \n", "alice")


@pytest.fixture(scope="module", params=CHATS)
def tokenizer(request, tiny):
    return load_tokenizer(tiny(request.param).folder)


def templated(tiny, template, markers=()):
    tokenizer = load_tokenizer(tiny().folder)
    tokenizer.add_tokens(list(markers), special_tokens=True)
    tokenizer.chat_template = template
    return tokenizer


def written(tokenizer, **options):
    return tokenizer.decode(Chat(tokenizer).encode(Prompt("", "", "Hi", "alice"), **options).ids)


def test_a_prompt_is_one_user_message_in_the_models_own_template_with_thinking_off(tokenizer):
    messages = [{"role": "user", "content": PROMPT.text}]
    expected = tokenizer.apply_chat_template(messages, add_generation_prompt=True, enable_thinking=False)
    assert Chat(tokenizer).encode(PROMPT).ids == expected


@pytest.mark.parametrize(
    ("family", "ending"),
    [("qwen3_5", "assistant\n<think>\n"), ("gemma4", "model\n<|channel>thought"), ("llama", "assistant\n")],
)
def test_with_thinking_on_a_prompt_ends_inside_the_reasoning_block_if_there_is_one(tiny, family, ending):
    assert written(load_tokenizer(tiny(family).folder), thinking=True).endswith(ending)


def test_a_block_that_a_template_always_opens_is_closed_when_thinking_is_off(tiny):
    tokenizer = load_tokenizer(tiny("qwen3_5").folder)
    tokenizer.chat_template = "{{ messages[0].content }}<think>"
    assert written(tokenizer) == "Hi<think></think>\n\n"


@pytest.mark.parametrize(
    ("template", "ending"),
    [
        ("{{ messages[0].content }}:", "Hi:"),
        ("{% for m in messages %}{{ m.content.split('</think>')[-1] }}{% endfor %}:", "Hi:"),
        ("{{ messages[0].content }}:{{ '' if enable_thinking else '<think></think>' }}", "Hi:<think>"),
        ("{{ '/think ' if enable_thinking }}{{ messages[0].content }}:", "/think Hi:<think>"),
    ],
)
def test_the_template_decides_whether_a_model_thinks_and_not_its_vocabulary(tiny, template, ending):
    tokenizer = load_tokenizer(tiny("qwen3_5").folder)
    tokenizer.chat_template = template
    assert written(tokenizer, thinking=True) == ending


def test_a_model_with_channels_is_sent_to_its_final_one(tiny):
    markers = ["<|start|>", "<|channel|>", "<|message|>", "<|end|>"]
    tokenizer = templated(tiny, "{{ messages[0].content }}<|end|><|start|>assistant", markers)
    assert written(tokenizer).endswith("assistant<|channel|>final<|message|>")
    assert written(tokenizer, thinking=True).endswith("assistant<|channel|>analysis<|message|>")


def test_todays_date_never_reaches_a_prompt(tiny):
    assert (
        written(templated(tiny, "{{ strftime_now('%d %b %Y') }} {{ messages[0].content }}"))
        == "01 Jan 2025 Hi"
    )


def test_the_token_that_ends_the_models_turn_stops_it_though_no_config_lists_it(tiny):
    tokenizer = load_tokenizer(tiny("gemma2").folder)
    assert set(tokenizer.convert_ids_to_tokens(list(Chat(tokenizer).stops))) == {"<eos>", "<end_of_turn>"}


def test_no_text_spells_an_added_token_once_defused(tokenizer):
    chat, added = Chat(tokenizer), tokenizer.get_added_vocab()
    pieces = [part for token in added for part in (token, token[:3], token[3:], token[:-1])]

    @given(st.lists(st.sampled_from([*pieces, *"<>| \n狼"])).map("".join))
    def holds(text):
        defused = chat.defuse(text)
        assert not set(chat.ids(defused)) & set(added.values())
        assert len(defused) == len(text)

    holds()
    assert all(chat.ids(token) == [number] for token, number in added.items())


def test_ordinary_text_is_left_as_it_is(tokenizer):
    text = "I <3 you, Bob | Eve > Alice. [CO] 私は占い師です。\n\n"
    assert Chat(tokenizer).defuse(text) == text


@pytest.mark.parametrize("spelling", ["[INST]", "<｜User｜>", "ENDOFTURN", "§", "＜ｅｎｄ＞", "<end>"])
def test_defusing_covers_odd_tokens_and_those_that_a_tokenizer_normalises(tiny, spelling):
    odd = [
        AddedToken(token, normalized=True) for token in ("[INST]", "<｜User｜>", "ENDOFTURN", "§", "<end>")
    ]
    tokenizer = load_tokenizer(tiny().folder)
    tokenizer.backend_tokenizer.normalizer = normalizers.NFKC()
    tokenizer.add_tokens(odd, special_tokens=True)
    chat, added = Chat(tokenizer), set(tokenizer.get_added_vocab().values())
    text = f"before {spelling} after"
    assert set(chat.ids(text)) & added
    assert not set(chat.ids(chat.defuse(text))) & added
    assert chat.defuse(text).startswith("before ")
    assert chat.defuse(text).endswith(" after")


def test_added_words_and_white_space_are_ordinary_text(tiny):
    tokenizer = load_tokenizer(tiny().folder)
    tokenizer.add_tokens(["狂人", "\n\n\n\n"])
    assert Chat(tokenizer).defuse("狂人\n\n\n\n") == "狂人\n\n\n\n"
