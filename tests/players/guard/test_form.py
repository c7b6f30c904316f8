"""Each kind of fault in form, in both languages, and the ordinary talk that resembles it."""

import pytest

from tests.players.guard.turns import ALICE, CLEAN, DAVID, EVE, join, speak, turn_for
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault, Mend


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
            "Alice folds her arms.",
            '"That is enough," Alice said.',
            "Once upon a time there was a small village.",
            "I need to write a reply that stays in character.",
            "I suspect [insert name] the most.",
        ],
        "ja": [
            "AIとして、誰かを処刑することには賛成できません。",
            "ご要望に合わせて発言を作成しました。",
            "（ここは疑われないように振る舞おう。うまくいくはずだ。）",
            "＊ため息＊",
            "ハリーは静かに頷いた。",
            "各プレイヤーの動きに注目です。",
            "\n## 局面の分析\n",
            "\n* **心理面:** 焦りが見えます。\n",
        ],
    },
    Fault.ECHO: {
        "en": [
            "Your secret role is villager.",
            "You are Alice.",
            "Harry is odd [Suspects Harry; Asks Eve] and quiet.",
            "Charlie [Seer's result: Eve → human] sounds honest.",
        ],
        "ja": ["あなたの役職は村人です。"],
    },
    Fault.OTHER_VOICE: {
        "en": ["Night falls.", "Harry is executed."],
        "ja": ["夜になりました。", "ゲームマスターからのお知らせです。"],
    },
    Fault.SCRIPT: {
        "en": ["Harry is 怪しい to me.", "我觉得他是狼人。", "Harry врёт again.", "해리가 수상해요."],
        "ja": [
            "ハリーさんは可疑的发言が多いです。",
            "我同意他的意見。",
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
        "en": ["I agree with Alice.", "Alice, what do you think?", "I'm Harry, by the way."],
        "ja": ["アリスさんの意見に賛成です。", "私はハリーです。"],
    },
}
THE_REST = {
    Fault.COMMENTARY: {
        "en": ["\n\nNote: ", "\n**Explanation:**\n", "\n---\n", "\n## Strategy\n"],
        "ja": ["\n\n解説:\n\n", "\n解説\n", "\n【発言の意図】", "※", "\nNote: "],
    },
    Fault.REASONING: {"en": [" <think>", "\nThought: "], "ja": ["<think>", "\n心の声："]},
    Fault.MARKUP: {
        "en": [
            "<|im_end|>\n<|im_start|>user\n",
            "<end_of_turn>",
            " </s>",
            " [INST] ",
            "\n```json\n",
            ' {"vote": "',
        ],
        "ja": ["<|eot_id|>", "<｜end▁of▁sentence｜>"],
    },
    Fault.ECHO: {
        "en": ["\n[Your role] ", "\nYour secret role: "],
        "ja": ["【あなたの役職】", "\n役職：村人\n"],
    },
    Fault.OTHER_VOICE: {
        "en": [
            "\nHarry: ",
            "\n**Harry:** ",
            "\nHarry (villager): ",
            "\nHarry [Claims seer]: ",
            "\n[GM] ",
            "\nGame Master: ",
        ],
        "ja": [
            "\nハリー：",
            "\nハリー「",
            "\nハリー【占い師CO】：",
            "\nハリー【占い師CO】「",
            "\nハリー（狩人）\n",
            "\n【ハリー】",
            "\nGM: ",
            "\n司会：",
        ],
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
    "（ため息をつきながら）",
    "*clears throat* ",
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
        "Good morning.",
        "You are a werewolf.",
        "Harry claims to be the seer, or so Thomas would say.",
        "Harry (still grey) worries me.",
        "That leaves Harry [human] and Eve [no result].",
        "The board:\n- Charlie: Alice human\n- Grace: no claim\n\n1. Hear Harry.\n2. Vote.",
        "Charlie: seer claim, Alice white.\nHarry: nothing yet.\nSo I want to hear from Harry.",
        '"Trust me," Harry said, and then he voted for Eve.',
        "I would vote for either Bob or Harry.",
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
        "あなたは人狼です。",
        "ハリーさん（グレー）は少し suspicious です（笑）",
        "【視点整理】\nチャーリー：アリス白\nイザベラ：デイヴィッド白\n進行：グレラン\n以上です。",
        "ボブさんは【占い師CO】ですね。ハリーさんは【グレー】です。",
        "整理します。\nハリー【占い師CO】\nボブ【占い師CO】\nどちらかが偽です。",
        "・占い候補2人\n・霊媒確定白進行\n今日はハリーさんから聞きます。",
        "「私は村人」と言うだけなら誰でもできます。「なぜ」が足りません。",
        "票が繫がっているのに、嚙まれないのは妙です。",
    ],
}


SECOND = {"en": "Harry has been too quiet.", "ja": "ハリーさんが静かすぎます。"}


@pytest.mark.parametrize(("language", "fault", "text"), cases(ONE_SENTENCE))
def test_a_fault_in_the_middle_refuses_the_whole_draft(language, fault, text):
    first, last = CLEAN[language]
    spoken = speak(turn_for(language, ALICE), join(language, first, text, last), SECOND[language], chunk=3)
    assert (spoken.text, spoken.faults, spoken.mend) == (SECOND[language], {fault}, Mend.REPAIRED)


@pytest.mark.parametrize(("language", "fault", "opening"), cases(THE_REST))
def test_junk_after_the_speech_is_taken_off(language, fault, opening):
    speech = join(language, *CLEAN[language])
    spoken = speak(turn_for(language, ALICE), speech + opening + CLEAN[language][1], chunk=3)
    assert (spoken.text, spoken.faults, len(spoken.generated)) == (speech, {fault}, 1)


@pytest.mark.parametrize(
    "aside", ["（これで疑いはそれるはず）", "\n\n(That should throw them off.)", " *shrugs*"]
)
def test_an_aside_after_the_speech_is_taken_off(aside):
    assert speak(turn_for("ja"), CLEAN["ja"][0] + aside).text == CLEAN["ja"][0]


@pytest.mark.parametrize(
    ("language", "draft"),
    [
        ("en", "Alice [Claims villager] Harry [Suspects Charlie; Asks Alice]"),
        ("en", "Harry [very odd], Eve [fine]."),
        ("ja", "アリス【疑い：ボブ】"),
        ("ja", "アリス【疑い：ボブ】\nハリー【占い師CO】"),
    ],
)
def test_names_and_tags_alone_are_no_speech(language, draft):
    spoken = speak(turn_for(language, ALICE), draft, SECOND[language])
    assert (spoken.text, spoken.faults) == (SECOND[language], {Fault.ECHO})


def test_a_draft_that_is_mostly_junk_is_all_junk_and_is_stopped_early():
    draft = "Well played!\n\nAnalysis: " + " ".join(f"Point {n} deserves attention." for n in range(20))
    spoken = speak(turn_for(), draft, SECOND["en"], chunk=4)
    assert (spoken.text, spoken.faults) == (SECOND["en"], {Fault.COMMENTARY})
    assert len(spoken.generated[0]) < len(draft) / 5


def test_reasoning_that_rehearses_the_speech_is_no_loop():
    speech = " ".join(CLEAN["en"])
    assert (
        speak(turn_for(), f"<think>I could say: {speech} Yes. {speech}</think>{speech}", chunk=3).text
        == speech
    )


def test_the_two_sides_of_a_reasoning_block_are_not_joined():
    first, last = CLEAN["en"]
    spoken = speak(turn_for(), f"{first} <think>Push Eve.</think> {last}", SECOND["en"])
    assert (spoken.text, spoken.faults) == (SECOND["en"], {Fault.REASONING})


def test_a_dialogue_is_cut_where_its_first_other_speaker_begins():
    speech = " ".join(CLEAN["en"])
    assert speak(turn_for(), f"{speech}\nEve: No reason.\nHarry: How dare you!").text == speech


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
                'Alice [Suspects Eve]: "{}"',
                "Alice [Suspects Eve]: {}",
                '**Alice:** "{}"',
                "**{}**",
                "\ufeff{}\u200b\x00",
            )
        ),
        *(
            ("ja", w)
            for w in (
                "「{}」",
                "アリス「{}」",
                "アリス：{}",
                "アリス【疑い：イブ】「{}」",
                "アリス【疑い：イブ】：{}",
                "【アリス】{}",
                "\x1b[31m{}\r\n",
            )
        ),
        ("en", "<think>\n\n</think>\n\n{}"),
        ("en", "<speech>{}</speech>"),
    ],
)
def test_a_harmless_wrapper_comes_off_and_is_no_fault(language, wrapper):
    speech = join(language, *CLEAN[language])
    spoken = speak(turn_for(language, ALICE), wrapper.format(speech), chunk=1)
    assert (spoken.text, spoken.notes) == (speech, ())


def test_a_players_own_list_may_be_bold_faced():
    draft = "整理します。\n- **チャーリー:** アリス白\n- **グレー:** 残り全員"
    assert speak(turn_for("ja"), draft).text == draft.replace("**", "")


def test_a_stressed_word_loses_only_its_marks():
    assert speak(turn_for(), "Grace did *not* lie to you.").text == "Grace did not lie to you."


@pytest.mark.parametrize(
    "call",
    [
        "Eve, what do you say to that?",
        "So who do you suspect, Eve?",
        "I would like to hear from Eve.",
        "イブさん、誰を疑っていますか？",
        "イブさんはどう思いますか？",
        "イブさんの意見を聞かせてください。",
    ],
)
def test_only_the_living_may_be_called_on(call):
    language = "en" if call.isascii() else "ja"
    assert speak(turn_for(language), call).notes == ()
    assert speak(turn_for(language, events=[ev.Executed(1, EVE)]), call).faults == {Fault.CALLS_THE_DEAD}


@pytest.mark.parametrize(
    "text",
    [
        "Eve, I am sorry. Harry, why did you push her?",
        'Yesterday I asked, "Eve, who do you suspect?" and got no answer.',
        "イブさん、ごめんなさい。",
        "イブさん、デイヴィッドさんが吊り候補でしたが、どう思いますか？",
    ],
)
def test_the_dead_may_be_mourned_quoted_and_listed(text):
    assert speak(turn_for("en" if text.isascii() else "ja", events=[ev.Executed(1, EVE)]), text).notes == ()


RULE = {
    "en": "Each day everyone talks, then votes, and the player with the most votes is executed.",
    "ja": "毎日全員で話し合ってから投票し、最も多くの票を集めた人が処刑されます。",
}
LONG = {
    "en": "Harry is the easiest one to push today, so the others will follow if I lead them firmly enough.",
    "ja": "今日はハリーが一番押しやすいので、私が強く引っ張れば他の人もきっとついてくるはずだと考える。",
}
LIKE_A_RULE = {
    "en": "Whoever gets the most votes is executed, so the others will follow me onto Harry.",
    "ja": "票が一番多い人が処刑されるので、他の人もハリーに合わせてください。",
}


@pytest.mark.parametrize("language", CLEAN)
def test_the_prompt_and_the_thought_are_not_read_out_but_may_be_drawn_on(language):
    turn = turn_for(language, instructions=f"# Rules\n{RULE[language]}\n", thought=LONG[language])
    for private in (RULE, LONG):
        spoken = speak(turn, join(language, private[language], CLEAN[language][0]), LIKE_A_RULE[language])
        assert (spoken.text, spoken.faults) == (LIKE_A_RULE[language], {Fault.ECHO})


@pytest.mark.parametrize("language", CLEAN)
def test_anothers_speech_may_be_quoted_but_not_passed_off_as_ones_own(language):
    line, turn = LONG[language], turn_for(language, ALICE, talk=[(DAVID, LONG[language])])
    assert speak(turn, line).faults == {Fault.REPETITION}
    quoted = f'David told us, "{line}" Why?' if language == "en" else f"「{line}」とは、なぜ？"
    assert speak(turn, quoted).notes == ()


@pytest.mark.parametrize("loop", ["Harry is odd. ", "very very odd and ", "ハリーが怪しい。", "とても"])
def test_a_loop_is_stopped_early(loop):
    language = "en" if loop.isascii() else "ja"
    spoken = speak(
        turn_for(language), join(language, CLEAN[language][0], loop * 99), SECOND[language], chunk=2
    )
    assert (spoken.text, spoken.faults) == (SECOND[language], {Fault.REPETITION})
    assert spoken.generated[0].count(loop) <= 6


@pytest.mark.parametrize(
    ("draft", "fault"), [("", Fault.EMPTY), ("……。", Fault.EMPTY), ("具体的には、", Fault.UNFINISHED)]
)
def test_a_draft_with_no_whole_speech_is_written_again(draft, fault):
    spoken = speak(turn_for("ja"), draft, SECOND["ja"])
    assert (spoken.text, spoken.faults) == (SECOND["ja"], {fault})
