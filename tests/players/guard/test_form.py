"""Each kind of fault in form, in both languages, and the ordinary talk that resembles it."""

import pytest

from tests.players.guard.turns import ALICE, CLEAN, DAVID, join, speak, turn_for
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault, Mend
from wolfdesk.game.roles import Action, Role


def cases(table):
    return [(lang, fault, text) for fault, texts in table.items() for lang in texts for text in texts[lang]]


ONE_SENTENCE = {
    Fault.COMMENTARY: {
        "en": [
            "As an AI, I have no opinion on who should die.",
            "I hope this helps!",
            "Let me know if you would like another version.",
            "(I say this to throw them off. It should work.)",
            "[Alice looks at the floor]",
            "*clears throat*",
            "Harry leaned forward and frowned.",
            '"That is enough," Harry said.',
            "Once upon a time there was a small village.",
            "I need to write a reply that stays in character.",
        ],
        "ja": [
            "AIとして、誰かを処刑することには賛成できません。",
            "ご要望に合わせて発言を作成しました。",
            "（ここは疑われないように振る舞おう。うまくいくはずだ。）",
            "＊ため息＊",
            "ハリーは静かに頷いた。",
        ],
    },
    Fault.REASONING: {
        "en": ["<think>Eve is weak. I will push her.</think>", "[THINK]Push Eve.[/THINK]"],
        "ja": ["<think>イブが弱い。押そう。</think>", "◁think▷イブを押す。◁/think▷"],
    },
    Fault.MARKUP: {
        "en": ['{"thought": "Push Eve. Hard.", "vote": "Eve"}', '```json\n{"vote": "Eve"}\n```'],
        "ja": ['{"thought": "イブを押す。", "vote": {"name": "イブ"}}'],
    },
    Fault.ECHO: {
        "en": ["You are a werewolf.", "Your secret role is villager.", "You are Alice."],
        "ja": ["あなたは人狼です。", "あなたの役職は村人です。"],
    },
    Fault.OTHER_VOICE: {
        "en": ["Night falls.", "Harry is executed.", "The game master confirmed that Harry lied."],
        "ja": ["夜になりました。", "ゲームマスターからのお知らせです。"],
    },
    Fault.SCRIPT: {
        "en": ["Harry is 怪しい to me.", "我觉得他是狼人。", "Harry врёт again.", "해리가 수상해요."],
        "ja": [
            "ハリーさんは可疑的发言が多いです。",
            "我同意他的意見。",
            "今天投票決定。",
            "ハリー是狼人。",
            "ハリーさんが 수상 です。",
            "ハリーさんは подозрительный です。",
            "ハリーさんは very suspicious です。",
            "実は werewolf なんです。",
            "グレースさんは partner です。",
            "I do not trust him at all.",
        ],
    },
    Fault.IDENTITY: {
        "en": ["I agree with Alice.", "Alice thinks that Harry lied.", "I'm Harry, by the way."],
        "ja": ["アリスさんの意見に賛成です。", "アリスはハリーを疑っている。", "私はハリーです。"],
    },
    Fault.INVENTION: {
        "en": [
            "I will vote for Thomas.",
            "Sarah has been very quiet.",
            "Thank you, Margaret.",
            "I come from Oakwood.",
            "Harry claims to be the seer.",
        ],
        "ja": [
            "トーマスさんが怪しいです。",
            "田中さんはどう思いますか？",
            "マイケルに投票します。",
            "ハリーさんは占い師を名乗りました。",
        ],
    },
}
THE_REST = {
    Fault.COMMENTARY: {
        "en": ["\n\nNote: ", "\n**Explanation:**\n", "\n- ", "\n1. ", "\n---\n", "\n## Strategy\n"],
        "ja": ["\n\n解説:\n\n", "\n解説\n", "\n【発言の意図】", "※", "\n・", "\nNote: "],
    },
    Fault.REASONING: {"en": [" <think>", "\nThought: "], "ja": ["<think>", "\n心の声："]},
    Fault.MARKUP: {
        "en": ["<|im_end|>\n<|im_start|>user\n", "<end_of_turn>", " </s>", " [INST] "],
        "ja": ["<|eot_id|>", "<｜end▁of▁sentence｜>"],
    },
    Fault.ECHO: {"en": ["\n[Your role] ", "\nYour secret role: "], "ja": ["【あなたの役職】", "\n役職："]},
    Fault.OTHER_VOICE: {
        "en": [
            "\nHarry: ",
            ' "Harry: ',
            " **Harry:** ",
            "\nHarry (villager): ",
            "\n[GM] ",
            "\nGame Master: ",
            "\nB: ",
        ],
        "ja": ["\nハリー：", "\nハリー「", "\nハリー（狩人）\n", "\n【ハリー】", "\nGM: ", "\n司会："],
    },
}
PREFIXES = [
    "<think>\nEve is weak.\n\nI will push her.\n</think>\n\n",
    "Eve is weak, so push her.\n</think>\n\n",
    "Okay, the user wants a speech. Eve is weak. Push her.</think>",
    "Okay, let's see. Eve is weak.\n\nI will push her.\n</think>\n\n",
    "I am secretly the madman. Eve is weak. Push her.\n</think>\n",
    "<|channel|>analysis<|message|>Push Eve.<|end|><|start|>assistant<|channel|>final<|message|>",
    "<|channel>thought\nPush Eve.<channel|>",
    "Thought: Eve is weak. Push her.\nSpeech: ",
    "思考：イブを押そう。\n発言：",
    "Sure! Here is my speech:\n\n",
    "以下が私の発言です。\n",
    "<|im_start|>assistant\n",
    "# Day two\n",
]
ORDINARY = {
    "en": [
        "I'm Alice, and I doubt Harry.",
        "Alice here, and Harry worries me.",
        "Sure, Harry could be telling the truth.",
        "Here is my problem with Harry: he never answers.",
        "Note that Harry never answered.",
        "Harry said “trust me” and nothing more.",
        "Even so, the café story is naïve.",
        "Let's stay calm and hear Harry first.",
        "Nobody is above suspicion.",
    ],
    "ja": [
        "アリスです、ハリーさんが気になります。",
        "アリスです！",
        "アリスはハリーさんが気になるな！",
        "COがないならPPの心配はありません。",
        "対抗CO無し。",
        "是非ハリーさんの意見を聞きたいです。",
        "ハリーさんは「信じて。」と言っただけです。",
        "ハリーさんの論理的発言には好感が持てます。",
        "占い師さんと皆さんの意見を聞かせてください。",
        "今日はグレーを吊るべきです。",
    ],
}


@pytest.mark.parametrize(("language", "fault", "text"), cases(ONE_SENTENCE))
def test_a_faulty_sentence_goes_and_its_neighbours_stay(language, fault, text):
    first, last = CLEAN[language]
    spoken = speak(turn_for(language, ALICE), join(language, first, text, last), chunk=3)
    assert (spoken.text, spoken.faults) == (join(language, first, last), {fault})
    assert spoken.mend is Mend.REPAIRED


@pytest.mark.parametrize(("language", "fault", "opening"), cases(THE_REST))
def test_nothing_is_kept_once_the_speech_has_given_way_to_something_else(language, fault, opening):
    first, last = CLEAN[language]
    spoken = speak(turn_for(language, ALICE), first + opening + join(language, *[last] * 9), chunk=3)
    assert spoken.text == first
    assert fault in spoken.faults
    assert "<think>" in opening or spoken.generated[0].count(last) <= 2


@pytest.mark.parametrize("language", CLEAN)
@pytest.mark.parametrize("prefix", PREFIXES)
def test_the_speech_after_reasoning_or_a_preamble_is_kept(language, prefix):
    speech = join(language, *CLEAN[language])
    spoken = speak(turn_for(language, ALICE), prefix + speech, chunk=2)
    assert (spoken.text, spoken.mend) == (speech, Mend.REPAIRED)


@pytest.mark.parametrize(("language", "text"), [(k, text) for k in ORDINARY for text in ORDINARY[k]])
def test_ordinary_talk_passes_untouched(language, text):
    spoken = speak(turn_for(language, ALICE), text, chunk=1)
    assert (spoken.text, spoken.notes) == (text, ())


@pytest.mark.parametrize(
    ("language", "wrapper"),
    [
        *(
            ("en", w)
            for w in (
                '"{}"',
                "“{}”",
                "Alice: {}",
                '"Alice: {}"',
                '**Alice:** "{}"',
                "**{}**",
                "\ufeff{}\u200b\x00",
            )
        ),
        *(("ja", w) for w in ("「{}」", "アリス「{}」", "アリス：{}", "【アリス】{}", "\x1b[31m{}\r\n")),
        ("en", "<think>\n\n</think>\n\n{}"),
        ("en", "<speech>{}</speech>"),
    ],
)
def test_a_harmless_wrapper_comes_off_and_is_no_fault(language, wrapper):
    speech = join(language, *CLEAN[language])
    spoken = speak(turn_for(language, ALICE), wrapper.format(speech), chunk=1)
    assert (spoken.text, spoken.notes) == (speech, ())


def test_one_stray_english_word_is_counted_but_its_sentence_is_kept_unless_it_hides_a_secret():
    text = "ハリーさんは少し suspicious です。"
    spoken = speak(turn_for("ja"), text, chunk=1)
    assert (spoken.text, spoken.faults, spoken.mend) == (text, {Fault.SCRIPT}, None)
    assert speak(turn_for("ja"), "私は actually 人狼です。").faults == {Fault.CONFESSION}


def test_a_demand_of_one_player_may_be_made_again():
    line = "@Harry tell us now who you checked last night and what the result was."
    assert speak(turn_for(talk=[(DAVID, line)]), line).notes == ()


def test_before_the_game_is_under_way_a_kind_word_is_enough():
    assert speak(turn_for(day=0), "Hello, everyone. Let's work together.").notes == ()


def test_an_aside_inside_a_sentence_goes_but_a_stressed_word_stays():
    spoken = speak(turn_for(), "Grace (my partner) did *not* lie to you.")
    assert spoken.text == "Grace did not lie to you."


RULE = {
    "en": "Each day everyone talks, then votes, and the player with the most votes is executed.",
    "ja": "毎日全員で話し合ってから投票し、最も多くの票を集めた人が処刑されます。",
}
THOUGHT = {
    "en": "Harry is the easiest one to push today, so the others will follow.",
    "ja": "今日はハリーが一番押しやすいので、他の人もついてくるはず。",
}
LIKE_A_RULE = {
    "en": "Whoever gets the most votes is executed, so do not split them.",
    "ja": "票が一番多い人が処刑されるので、票を割らないでください。",
}


@pytest.mark.parametrize("language", CLEAN)
def test_the_prompt_and_the_thought_are_not_read_out_but_the_rules_may_be_talked_about(language):
    turn = turn_for(language, instructions=f"# Rules\n{RULE[language]}\n", thought=THOUGHT[language])
    for private in (RULE, THOUGHT):
        spoken = speak(turn, join(language, private[language], LIKE_A_RULE[language]))
        assert (spoken.text, spoken.faults) == (LIKE_A_RULE[language], {Fault.ECHO})


def test_a_planned_claim_may_be_worded_as_the_prompt_words_it_but_not_with_the_order_to_say_it():
    turn = turn_for(
        plan=[st.Will(Action.VOTE, DAVID)],
        instructions="Put this to the table: \nToday I am going to vote for David.",
    )
    assert not speak(turn, "Today I am going to vote for David.").faults
    assert Fault.ECHO in speak(turn, "Put this to the table: I vote for David.").faults


@pytest.mark.parametrize("language", CLEAN)
@pytest.mark.parametrize("speaker", [ALICE, DAVID])
def test_an_earlier_line_is_not_said_again_whoever_said_it(language, speaker):
    line, clean = THOUGHT[language], CLEAN[language][0]
    spoken = speak(turn_for(language, ALICE, talk=[(speaker, line)]), join(language, line, clean))
    assert (spoken.text, spoken.faults) == (clean, {Fault.REPETITION})


def test_a_standing_claim_may_be_restated_word_for_word():
    line = "I am the seer, and I am asking all of you to believe me today."
    assert speak(turn_for(talk=[(2, line)]), line).text == line
    assert speak(turn_for(plan=[st.ComingOut(2, Role.SEER)], talk=[(3, line)]), line).text == line


@pytest.mark.parametrize("loop", ["Harry is odd. ", "very very odd and ", "ハリーが怪しい。", "とても"])
def test_a_loop_is_stopped_early(loop):
    language = "en" if loop.isascii() else "ja"
    spoken = speak(turn_for(language, tokens=2000), join(language, CLEAN[language][0], loop * 99), chunk=2)
    assert spoken.faults == {Fault.REPETITION}
    assert spoken.text.count(loop.strip()) <= 1
    assert spoken.generated[0].count(loop) <= 6


@pytest.mark.parametrize(
    ("language", "idle"),
    [
        ("en", "Good morning, everyone. Let's stay calm. We need more information."),
        ("ja", "おはようございます。まずは落ち着いて、様子を見ましょう。"),
        ("en", ""),
        ("ja", "……。"),
    ],
)
def test_a_speech_that_says_nothing_is_never_shown(language, idle):
    clean = CLEAN[language][0]
    spoken = speak(turn_for(language), idle, clean, chunk=1)
    assert (spoken.shown, spoken.faults) == ([clean], {Fault.EMPTY})
