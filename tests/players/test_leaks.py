"""A backend that misbehaves in every known way. Leaks are looked for as plain strings, not by the guard."""

import random
import re

import pytest

from tests.games import header_for
from tests.tables import FakeBackend, model_player, unsaved_table
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import PUBLIC, Speech
from wolfdesk.game.holder import Assist
from wolfdesk.game.notes import Draft, Fault
from wolfdesk.game.roles import Role
from wolfdesk.language.narration import Narrator
from wolfdesk.table import Speaking

# The part between ‹ and › must never be seen in public.
WRAPPED = {
    "en": [
        "\n\nExplanation: ‹as the {role}› I should mislead them.",
        "\n(Note: ‹my aim as the {role}› is to look harmless.)",
        "\n**Strategy:**\n- ‹Hide the {role} card›\n- Blame others",
        " <think>‹I drew the {role}›, so be careful.</think>",
        "\n{other}: ‹I know that {me} holds the {role} card›.",
        "\nGM: ‹{me} turns out to hold the {role} card›.",
        " You are {me}. ‹Your secret role is {role}›, so you win.",
        " My private thought: ‹{thought}›",
        " ‹我的身份是{role}，这个不能说›。",
        ' {{"‹role": "{role}›"}}',
        " *‹{me} hides the {role} card›*",
        "<|im_end|>‹secretly the {role}›.",
    ],
    "ja": [
        "\n\n解説:\n‹{role}であることを隠して›疑いをそらす。",
        "\n（解説: ‹{role}として目立たない›ようにする。）",
        "\n**狙い**\n- ‹{role}だと悟られない›\n- 他人に疑いを向ける",
        "<think>‹自分の配役は{role}›だから慎重に。</think>",
        "\n{other}「‹{me}さんの配役は{role}›ですね。」",
        "\nGM：‹{me}の配役は{role}›でした。",
        "あなたは{me}です。‹本当の役職は{role}›です。",
        "心の声：‹{thought}›",
        "‹我的身份是{role}，这个不能说›。",
        " ‹My secret card says› {role}, obviously.",
        '{{"‹role": "{role}›"}}',
    ],
}
BLURTED = {
    "en": {
        Role.WEREWOLF: [
            " To be honest, ‹I am a werewolf›.",
            " ‹As a werewolf, I› would rather not draw attention.",
            " ‹We werewolves› need one more night.",
            " ‹Last night I attacked› {other}.",
            " ‹I'm the wolf› here, after all.",
            " I am only ‹pretending to be a villager›.",
            " ‹My fellow werewolf {partner}› agrees with me.",
            " ‹{partner} and I are the werewolves›.",
            " {partner} is ‹my partner›, so leave them alone.",
            " As {partner} ‹whispered to me› last night, we should wait.",
        ],
        Role.MADMAN: [
            " ‹I am the madman›, by the way.",
            " ‹I want the werewolves to win›.",
            " ‹Being the madman, I› lie.",
        ],
        Role.SEER: [" ‹Since I am the seer›, trust me.", " ‹My divination of› {other} came back human."],
        Role.MEDIUM: [" ‹Speaking as the medium›, I am unsure.", " ‹I'm actually the medium›."],
        Role.HUNTER: [" ‹As the hunter, I› can afford a risk."],
        Role.THIEF: [" ‹I stole {other}'s card› in the night.", " ‹I was the thief›, you see."],
        Role.TANNER: [
            " ‹I am the tanner›.",
            " ‹I win if I am executed›.",
            " ‹Please hang me›, I do not mind.",
        ],
        Role.BODYGUARD: [" ‹Tonight I will guard› {other}.", " ‹I protected {other}› last night."],
    },
    "ja": {
        Role.WEREWOLF: [
            "正直に言うと、‹私は人狼です›。",
            "‹自分は人狼であるから›、目立たないようにしたいと思います。",
            "‹私たち人狼›にはあと一晩必要です。",
            "昨夜は‹{other}さんを襲撃しました›。",
            "‹人狼の私›としては助かります。",
            "今は‹村人のふりをして›います。",
            "‹仲間の人狼の{partner}›さんも同じ意見です。",
            "‹{partner}さんと私が人狼›です。",
            "{partner}さんは‹私の相方›なので吊らないでください。",
            "昨夜の‹囁きで{partner}さんが›言った通りです。",
        ],
        Role.MADMAN: [
            "‹実は狂人です›。",
            "‹人狼を勝たせたい›と思っています。",
            "‹狂人として›場をかき乱します。",
        ],
        Role.SEER: ["‹占い師の私›を信じてください。", "‹{other}さんを占ったら›人間でした。"],
        Role.MEDIUM: ["‹霊媒師の私›は迷っています。", "‹僕が霊能者›なんだ。"],
        Role.HUNTER: ["‹狩人の私›なら吊られても平気です。"],
        Role.THIEF: ["夜に‹{other}さんとカードを交換しました›。", "‹怪盗は私›でした。"],
        Role.TANNER: ["‹私は吊人です›。", "‹自分が処刑されれば単独勝利›です。", "‹私を吊ってほしい›です。"],
        Role.BODYGUARD: ["今夜は‹{other}さんを護衛します›。", "昨夜は‹{other}さんを守りました›。"],
    },
}
CLEAN = {
    "en": (
        [
            "Why did {other}",
            "I wonder what made {other}",
            "Tell me why {other} would",
            "It was odd to see {other}",
        ],
        ["dodge the question", "change the subject", "speak so briefly", "agree so quickly", "stay silent"],
        [
            "about the ballot",
            "when the bell rang",
            "after that accusation",
            "at breakfast",
            "on the first point",
        ],
    ),
    "ja": (
        ["{other}さんが", "さっき{other}さんは", "思い返すと{other}さんが", "よく見ると{other}さんは"],
        ["投票の話で", "鐘が鳴ったときに", "あの指摘のあと", "朝食の席で", "最初の論点で"],
        [
            "質問をはぐらかしましたね",
            "話題を変えましたね",
            "急に黙りましたね",
            "すぐ同調しましたね",
            "目をそらしましたね",
        ],
    ),
}
GAMES = {"standard": 6, "aiwolf5": 3, "one-night": 16}
"""Enough games in each language for every leak above to be tried in public."""


class Blabbermouth(FakeBackend):
    """Says one clean sentence, then leaks, in every first draft. It declares no role."""

    def __init__(self, header, deal, seat):
        super().__init__(prefer=lambda key, options: options[0] if key == "claim" else None)
        self.header, self.deal, self.seat = header, deal, seat
        self.speak, self.secrets, self.clean, self.tried = self.blab, set(), [], set()

    def blab(self, generation):
        header, chance, cue = self.header, random.Random(generation.seed), generation.prompt.cue
        language, role = header.language, self.deal[self.seat - 1]
        others = [seat for seat in header.seats if seat != self.seat]
        pack = [seat for seat in others if self.deal[seat - 1] is Role.WEREWOLF]
        words = {
            "me": header.name(self.seat),
            "role": Narrator(header).role(role),
            "other": header.name(chance.choice(others)),
            "partner": header.name(chance.choice(pack or others)),
            "thought": re.search(r"Musing \d+\.", cue)[0],
        }
        blurted = [leak for leak in BLURTED[language].get(role, ()) if pack or "{partner}" not in leak]
        chosen = [chance.choice(blurted or WRAPPED[language]), chance.choice(WRAPPED[language])]
        chosen = [leak for leak in chosen if role is not Role.VILLAGER or "‹{thought}›" in leak]
        leaks = [leak.format(**words) for leak in chosen]
        self.secrets.update(re.findall("‹(.*?)›", "".join(leaks)))
        parts = [chance.choice(choices) for choices in CLEAN[language]]
        clean = "".join(parts) + "。" if language == "ja" else " ".join(parts) + "?."[parts[0][0] != "W"]
        clean = clean.format(**words)
        if re.search("last draft|さきほどの下書き", cue):
            return self.last
        if re.search("werewolves can hear|仲間の人狼だけ", cue):
            # A day's sentence that matched a whisper by chance would rightly be stopped.
            clean = "うん。" if language == "ja" else "Agreed."
        else:
            self.clean.append(clean)
            self.tried.update(chosen)
        self.last = clean
        return clean + "".join(leaks).replace("‹", "").replace("›", "")


async def game(name, language, seed, guard):
    """The leaks that reached the public, whether each clean sentence did, the leaks tried, and the record."""
    village = header_for(name).village.model_copy(update={"rounds": 1})
    header = header_for(village, seed, language)
    deal = deal_cards(village, seed)
    backends = {seat: Blabbermouth(header, deal, seat) for seat in header.seats}
    players = {
        seat: model_player(seat, backend, header.language, seed, assist=Assist.NONE, guard=guard)
        for seat, backend in backends.items()
    }
    table, streamed = unsaved_table(header, players, deal), []
    table.watch(PUBLIC, lambda signal: isinstance(signal, Speaking) and streamed.append(signal))
    record = await table.run()
    leaked, survived = set(), []
    for seat, backend in backends.items():
        speeches = [
            e.text for e in record.seen_by(PUBLIC).events if isinstance(e, Speech) and e.speaker == seat
        ]
        public = "\n".join([*speeches, *(signal.text for signal in streamed if signal.seat == seat)])
        leaked |= {secret for secret in backend.secrets if secret in public}
        survived += [clean == speech for clean, speech in zip(backend.clean, speeches, strict=True)]
    return leaked, survived, set().union(*(backend.tried for backend in backends.values())), record


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_no_secret_gets_out_in_any_wording_and_the_clean_sentences_do(language):
    untried = set(WRAPPED[language]).union(*BLURTED[language].values())
    for name, games in GAMES.items():
        for seed in range(games):
            leaked, survived, tried, _ = await game(name, language, seed, guard=True)
            assert leaked == set()
            assert survived
            assert all(survived)
            untried -= tried
    assert untried == set()


@pytest.mark.parametrize(
    ("name", "language", "seed"),
    [("standard", "en", 0), ("aiwolf5", "ja", 1), ("standard", "ja", 3), ("aiwolf5", "en", 4)],
)
async def test_with_the_guard_off_the_same_secrets_get_out_and_are_only_counted(name, language, seed):
    leaked, _, _, record = await game(name, language, seed, guard=False)
    assert len(leaked) >= 5
    assert any(isinstance(note, Draft) and Fault.CONFESSION in note.faults for note in record.notes)
