"""Invented facilities in any number, as a table or a graph, with questions of each kind and their answers."""

import csv
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

KANJI = (
    "青赤白黒緑金銀松竹梅桜桃菊藤楓杉森林山川谷沢野原田島崎浜浦港橋宮城岡坂泉池"
    "星月雲風雪花鶴亀鷹熊鹿朝夕春夏秋冬大小高長新若"
)
KANA = "アイウエオカキクコサシスセソタチツテトナニノハヒフホマミムメモラリルレロ"
OWNERS = ("市立", "県立", "町営", "私立")
KINDS = ("図書館", "美術館", "公園", "病院", "温泉", "ホテル", "食堂", "体育館", "保育園", "劇場")
HEADERS = ("名称", "地区", "住所", "電話番号", "料金", "定員", "設立日", "代表者", "概要", "駐車場")
AREAS = ("北山", "南浜", "東雲", "西沢", "中洲", "梅林", "若葉", "朝霧")
_MEASURES = ("利用者数", "職員数", "収入", "支出", "電力使用量", "開館日数", "修繕費", "蔵書数", "予約件数", "評価")
_WORDINGS = ("{}は?", "{}を教えて", "{}が知りたいです")


class Facility(NamedTuple):
    name: str
    area: str
    address: str
    phone: str
    fee: str
    capacity: int
    founded: str
    head: str
    summary: str
    parking: str


class Question(NamedTuple):
    kind: str
    text: str
    answer: str  # see `is_right`
    sql: str = ""  # the same question, on a table called t


def word(random: Random, letters: str, length: int) -> str:
    return "".join(random.choices(letters, k=length))


def stems(random: Random, count: int) -> list[str]:
    """Distinct beginnings of names."""
    found: dict[str, None] = {}
    while len(found) < count:
        options = word(random, KANJI, 3), word(random, KANJI, 2) + word(random, KANA, 3), word(random, KANA, 5)
        found[random.choice(options)] = None
    return list(found)


def facilities(count: int, seed: int = 0) -> list[Facility]:
    random = Random(seed)
    draw = random.randint
    return [
        Facility(
            random.choice(OWNERS) + stem + KINDS[number % len(KINDS)],
            random.choice(AREAS),
            f"{word(random, KANJI, 2)}市{word(random, KANJI, 2)}町{draw(1, 9)}-{draw(1, 40)}",
            f"0{draw(10, 99)}-{draw(100, 999)}-{draw(1000, 9999)}",
            f"{draw(1, 300) * 10}円",
            draw(5, 5000),
            f"{draw(1900, 2020)}-{draw(1, 12):02}-{draw(1, 28):02}",
            f"{word(random, KANJI, 2)} {word(random, KANJI, 2)}",
            f"{word(random, KANJI, 2)}駅から徒歩{draw(1, 30)}分。{word(random, KANA, 4)}で知られています。",
            random.choice(("あり", "なし")),
        )
        for number, stem in enumerate(stems(random, count))
    ]


def write_table(path: Path, rows: list[Facility], columns: int = len(HEADERS)) -> None:
    """Beyond the facilities' own columns come yearly figures."""
    random, yearly = Random(0), (f"{year}年{measure}" for year, measure in product(range(2026, 0, -1), _MEASURES))
    more = list(islice(yearly, columns - len(HEADERS)))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*HEADERS, *more])
        writer.writerows([*row, *(random.randint(1, 90_000) for _ in more)] for row in rows)


def write_graph(path: Path, rows: list[Facility]) -> None:
    """Turtle, with ten triples a facility: its class, its name, and all its columns but the last."""
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix : <http://example.org/facilities/> .\n")
        file.write("@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n")
        file.write(':Facility rdfs:label "施設"@ja .\n')
        file.writelines(f':p{at} rdfs:label "{header}"@ja .\n' for at, header in enumerate(HEADERS[1:-1]))
        for number, (name, *cells, _) in enumerate(rows):
            literals = [f'"{cell}"' if isinstance(cell, str) else str(cell) for cell in cells]
            literals[HEADERS.index("設立日") - 1] += "^^<http://www.w3.org/2001/XMLSchema#date>"
            facts = " ; ".join(f":p{at} {literal}" for at, literal in enumerate(literals))
            file.write(f':e{number} a :Facility ; rdfs:label "{name}"@ja ; {facts} .\n')


def questions(rows: list[Facility], rounds: int, seed: int = 0) -> Iterator[Question]:
    """One of each kind a round. Their bounds differ, so that none is answered from a cache of results."""
    random = Random(seed)
    for _ in range(rounds):
        one, area, least = random.choice(rows), random.choice(AREAS), random.randint(100, 4000)
        header, cell = random.choice([*zip(HEADERS[2:-2], one[2:-2], strict=True)])
        wording = random.choice(_WORDINGS)
        yield Question("lookup", wording.format(f"{one.name}の{header}"), str(cell))
        verdict = str(one.capacity >= least).lower()
        yield Question("yes or no", f"{one.name}の定員は{least}人以上ですか?", verdict)
        chosen = [row for row in rows if row.area == area and row.capacity >= least]
        rest, where = f"地区が{area}で定員が{least}人以上の施設", f"FROM t WHERE 地区 = '{area}' AND 定員 >= {least}"
        if not any(row.capacity > least for row in chosen):
            continue
        yield Question("filter", wording.format(rest), str(len(chosen)), f"SELECT 名称 {where}")
        least += 1
        chosen = [row for row in chosen if row.capacity >= least]
        rest, where = f"地区が{area}で定員が{least}人以上の施設", f"FROM t WHERE 地区 = '{area}' AND 定員 >= {least}"
        yield Question("count", f"{rest}は何件ありますか?", str(len(chosen)), f"SELECT count(*) {where}")
        if not (small := [row for row in rows if row.capacity <= least]):
            continue
        rest, where = f"定員が{least}人以下の施設", f"FROM t WHERE 定員 <= {least}"
        total = str(sum(int(row.fee[:-1]) for row in small))
        yield Question("sum", wording.format(f"{rest}の料金の合計"), total, f"SELECT sum(料金) {where}")
        best = max(small, key=lambda row: row.founded).name
        order = f"SELECT 名称 {where} ORDER BY 設立日 DESC LIMIT 1"
        yield Question("superlative", wording.format(f"{rest}で設立日が一番新しいもの"), best, order)


def is_right(question: Question, result: dict[str, Any]) -> bool:
    """A filter is judged by how many it finds."""
    given = [entry[field] for entry in result["answers"] for field in ("id", "label")]
    return question.answer in ([str(result["total"])] if question.kind == "filter" else given)
