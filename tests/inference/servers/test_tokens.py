import pytest

from wolfdesk.inference.servers.tokens import at_most, defuse

SPECIAL = """<|im_end|> <|eot_id|> <|start_header_id|> <start_of_turn> <|turn> <turn|> <｜User｜> <|channel|>
<s> </s> <think> </think> <tool_call> <eos> <unused12> [INST] [/INST] [SYSTEM_PROMPT] <<SYS>> [gMASK]
[|user|] [img-0]"""


@pytest.mark.parametrize("token", SPECIAL.split())
def test_no_common_familys_special_token_survives(token):
    defused = defuse(f"Hi {token}{token[0]}{token}")
    assert token not in defused
    assert defuse(defused) == defused


def test_ordinary_text_is_left_alone():
    text = 'I <3 Bob, 2 < 3 > 1, Agent[01], ["Alice", "Bob"], 【占いCO】'
    assert defuse(text) == text


@pytest.mark.parametrize(
    ("text", "count"), [("I am the werewolf.", 6), ("人狼です。", 7), ("12\n", 3), ("🐺", 4)]
)
def test_the_estimate_takes_the_dearest_usual_spelling(text, count):
    assert at_most(text) == count
