"""The ways in which Japanese prose says what a symbol is."""

import re
from collections.abc import Iterator

from search.formulas.meanings.passage import DISPLAY, EXPRESSION, SYMBOL, Passage, Statement

MAX_CHARACTERS = 26

_LETTERS = "\u3005\u30a1-\u30fc\u3400-\u9fffA-Za-z0-9０-９"
_KANA_NOUNS = (
    "重み|傾き|長さ|大きさ|高さ|速さ|深さ|強さ|重さ|厚さ|ばね|ひずみ|つり合い|偏り|向き|振る舞い|当たり|あたり"
)
_WORD = rf"(?:{_KANA_NOUNS}|[{_LETTERS}])++"
_PART = rf"(?:{_KANA_NOUNS}| ?[{SYMBOL}{EXPRESSION}] ?|[{_LETTERS}])++"
_LINK = "(?:における|に対する|に関する|についての|に対応する|による|からの|までの|での|への|との|の|な|と)"
_NOUN_PHRASE = rf"(?:{_PART}{_LINK}){{0,4}}{_PART}"
_COMMA = "[、，,] ?"
_SUBJECTS = re.compile(rf"{SYMBOL}(?: ?(?:{_COMMA}|と|および|及び) ?{SYMBOL})*")
_OPENERS = "ここで|ここに|ただし|但し|なお|また|この|式中の|式の|で"
_CLAUSE_START = re.compile(rf"(?:\A|[\n。．、，,.:：(（・•–{DISPLAY}]|{_OPENERS}) ?\Z")
_CALL = "呼|よ[ばびぶ]|い[うい]|言[うい]"
_COPULA = (
    rf"で(?:ある|あり|す|{_COMMA})|だ[。．]|を(?:表|あらわ|意味|示)|と(?:する|します|し{_COMMA}|{_CALL})"
    rf"|[。．)）]|\n(?!{DISPLAY})|\.|\Z|{_COMMA}(?={SYMBOL} ?は)"
)
_FREE_PHRASE = rf"[^、，,。．\n(（)）はも{DISPLAY}]{{1,{MAX_CHARACTERS}}}?"
_ASIDE = r"(?: ?[(（][^()（）]{1,30}[)）] ?)?"
_TOPIC = re.compile(rf" ?は(?:{_COMMA})? ?({_FREE_PHRASE}){_ASIDE}(?:のこと)?(?:{_COPULA})")
_LET = "(?:と(?:する|します|し[てた、，,]|すれ|お[くきけい]|置|書|表|記)|で(?:表|あらわ))"
_OBJECT = re.compile(rf" ?を(?:{_COMMA})? ?({_NOUN_PHRASE}){_ASIDE}(?:{_LET}|と(?:{_CALL})|{_COMMA}(?={SYMBOL} ?を))")
_LISTED = re.compile(rf" ?[:：] ?({_NOUN_PHRASE}){_ASIDE}(?:[\n、，,。)）]|\Z)")
_SERIES = rf"(?:{_PART}(?:{_COMMA}|の|と|および)){{1,8}}{_PART}"
_IN_TURN = re.compile(rf" ?[はを](?:{_COMMA})?それぞれ(?:{_COMMA})?({_SERIES})(?:{_COPULA})")
_TURN = re.compile(f"{_COMMA}|と|および")
_EDGE = rf"(?:\A|[\n。．、，,.:：(（{DISPLAY}]|ここで|ただし|この|その|ある|[はが]|とし|して|とき) ?"
_NAMED_BEFORE = re.compile(rf"{_EDGE}({_NOUN_PHRASE})を(?:{_COMMA})? ?\Z")
_AFTER_NAMING = re.compile(rf" ?(?:{_LET}|{_COMMA}{_NOUN_PHRASE}を ?{SYMBOL})")
_COUNTER = f"(?<=[0-9{SYMBOL}{EXPRESSION}] )[次行列階個乗番]"  # the 次 of "3 次正方行列" starts no word
_WORD_BEFORE = re.compile(rf"(?<![{_LETTERS}{SYMBOL}{EXPRESSION}])(?!{_COUNTER})((?:[A-Z][a-z]+ )?{_WORD}) ?\Z")
_NAMES_A_SYMBOL = re.compile(
    "(?:質量|[速密温角濃精]度|力|エネルギー|運動量|電[荷流圧場位]|磁場|抵抗|容量|[体面]積|半径|直径|距離|変位|位置|座標|時[間刻]|周期|波長|"
    "振幅|位相|[定係変関整実素乗次波動]数|率|平均|分散|偏差|期待値|固有値|分布|尤度|誤差|行列|ベクトル|テンソル|演算子|多項式|数列|集合|"
    "空間|写像|事象|パラメータ|パラメーター|データ|入力|出力|状態|重み|傾き|[長高速深]さ|バイアス|ポテンシャル|アン|エントロピー|曲線|領域|区間)$"
)
_RELATIONAL = frozenset({"平均", "期待値", "関数", "集合"})
_ENDS_MENTION = re.compile(r" ?(?:[ぁ-ん、，,。．(（)）\n]|\Z)")
_ENDS_AS_NOUN = re.compile(rf"(?:{_KANA_NOUNS}|[{_LETTERS}])$")
_SAYS_NOTHING = re.compile(
    r"^(?:[次上下左右]の|以[上下]|[こそあど]れ|[ぁ-ん](?!ね)(?![のる])|の)|"
    r"(?:^(?:値|数|式|量|解|和|積|差|比|形|項|点|次|正|負)|一定|同じ|同様|必要|可能|自明|明らか|任意|独立|連続|以[上下]|未満|ゼロ|"
    r"場合|通り|重要|十分|不変|未知|既知|一致|最[大小]|対称|正則|等価|同値|簡単|[非のは][正負]|的|[0-9０-９])$"
)
_INTRODUCES = re.compile(
    rf"{_EDGE}({_NOUN_PHRASE})は(?:{_COMMA})?(?:(?:次|以下|次式)[^、，。．\n]{{0,8}}(?:与え|定義|表[させ]|書け)[ぁ-ん]*[。．.:：]?)?\s*\Z"
)
_LOOK_BACK, _LONGEST_WORD = 40, 24


def statements(passage: Passage, wanted: set[int]) -> Iterator[Statement]:
    """Of the symbols at the `wanted` positions, and any that are listed with them."""
    text = passage.text
    if passage.defines_a_symbol:
        subject = _INTRODUCES.search(text, max(passage.centre - 2 * _LOOK_BACK, 0), passage.centre)
        if subject and _NAMES_A_SYMBOL.search(subject[1]) and (name := _phrase(passage, subject)):
            yield Statement(passage.centre, name, is_explicit=False)
    for subjects in _SUBJECTS.finditer(text):
        marks = [position for position in range(*subjects.span()) if text[position] == SYMBOL]
        if wanted.isdisjoint(marks):
            continue
        symbols = [(mark, index) for mark in marks for index in range(len(passage.symbols_at(mark)))]
        if len(symbols) > 1 and (listed := _IN_TURN.match(text, subjects.end())):
            phrases = _TURN.split(passage.plain(*listed.span(1)) or "")
            # "xとyの平均" shares its noun between the two.
            if len(phrases) == len(symbols) and "の" not in phrases[-1]:
                yield from (Statement(mark, each, index) for (mark, index), each in zip(symbols, phrases, strict=True))
        elif len(symbols) == 1:
            yield from _about(passage, marks[0])


def _about(passage: Passage, position: int) -> Iterator[Statement]:
    text = passage.text
    back = max(position - _LOOK_BACK, 0)
    word = _WORD_BEFORE.search(text, max(position - _LONGEST_WORD, 0), position)
    if _CLAUSE_START.search(text, max(position - 4, 0), position):
        said = (
            _TOPIC.match(text, position + 1) or _OBJECT.match(text, position + 1) or _LISTED.match(text, position + 1)
        )
        if said and (phrase := _phrase(passage, said)):
            yield Statement(position, phrase)
    named = _AFTER_NAMING.match(text, position + 1) and _NAMED_BEFORE.search(text, back, position)
    if named and (phrase := _phrase(passage, named)):
        yield Statement(position, phrase)
    # In "Cの平均 m", the noun alone says too little.
    if word and word[1] in _RELATIONAL and text.endswith("の", 0, word.start()):
        return
    if word and _NAMES_A_SYMBOL.search(word[1]) and _ENDS_MENTION.match(text, position + 1):
        yield Statement(position, word[1].removeprefix("各"), is_explicit=False)


def _phrase(passage: Passage, match: re.Match[str]) -> str | None:
    phrase = passage.plain(*match.span(1))
    if not phrase or len(phrase) > MAX_CHARACTERS or not _ENDS_AS_NOUN.search(match[1].strip()):
        return None
    return None if _SAYS_NOTHING.search(phrase) else phrase
