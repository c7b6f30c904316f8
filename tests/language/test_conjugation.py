import pytest

from wolfdesk.language.conjugation import conjugated


@pytest.mark.parametrize(
    ("stem", "forms"),
    [
        ("占い", "占う 占わない 占った 占わなかった 占おう"),
        ("聞き", "聞く 聞かない 聞いた 聞かなかった 聞こう"),
        ("急ぎ", "急ぐ 急がない 急いだ 急がなかった 急ごう"),
        ("一人残し", "一人残す 一人残さない 一人残した 一人残さなかった 一人残そう"),
        ("待ち", "待つ 待たない 待った 待たなかった 待とう"),
        ("死に", "死ぬ 死なない 死んだ 死ななかった 死のう"),
        ("選び", "選ぶ 選ばない 選んだ 選ばなかった 選ぼう"),
        ("噛み", "噛む 噛まない 噛んだ 噛まなかった 噛もう"),
        ("吊り", "吊る 吊らない 吊った 吊らなかった 吊ろう"),
        ("入れ", "入れる 入れない 入れた 入れなかった 入れよう"),
        ("信じ", "信じる 信じない 信じた 信じなかった 信じよう"),
        ("借り", "借りる 借りない 借りた 借りなかった 借りよう"),
        ("見てい", "見ている 見ていない 見ていた 見ていなかった 見ていよう"),
        ("COし", "COする COしない COした COしなかった COしよう"),
        ("撤回し", "撤回する 撤回しない 撤回した 撤回しなかった 撤回しよう"),
        ("後に回し", "後に回す 後に回さない 後に回した 後に回さなかった 後に回そう"),
        ("あり", "ある ない あった なかった あろう"),
        ("潜伏でいき", "潜伏でいく 潜伏でいかない 潜伏でいった 潜伏でいかなかった 潜伏でいこう"),
        ("出てき", "出てくる 出てこない 出てきた 出てこなかった 出てこよう"),
    ],
)
def test_each_class_of_verb_has_its_five_plain_forms(stem, forms):
    endings = ("ます", "ません", "ました", "ませんでした", "ましょう")
    assert [conjugated(stem + ending).plain for ending in endings] == forms.split()


@pytest.mark.parametrize(
    ("polite", "kind", "plain"),
    [
        ("狼です", "noun", "狼だ"),
        ("見当違いです", "noun", "見当違いだ"),
        ("狼みたいです", "noun", "狼みたいだ"),
        ("ボブさんです", "noun", "ボブさんだ"),
        ("噛みたいです", "verb", "噛みたい"),
        ("怪しいです", "verb", "怪しい"),
        ("会いたかったです", "past", "会いたかった"),
        ("黒でした", "past", "黒だった"),
        ("違うんです", "reason", "違うんだ"),
        ("狼でしょう", "guess", "狼だろう"),
        ("待ってください", "request", "待ってくれ"),
    ],
)
def test_a_noun_takes_a_copula_and_an_adjective_does_not(polite, kind, plain):
    clause = conjugated(polite)
    assert (clause.kind, clause.plain) == (kind, plain)


@pytest.mark.parametrize(
    "polite", ["すみません", "ありがとうございます", "ご注意ください", "ねむいです", "歌います", "狼だ"]
)
def test_a_set_phrase_or_an_unknown_word_is_not_guessed_at(polite):
    assert conjugated(polite) is None
