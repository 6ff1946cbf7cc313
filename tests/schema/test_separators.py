import pytest

import zsnlu


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (["1,200", "3,400", "500"], 5100),
        (["1 200", "3 400", "500"], 5100),
        (["1\u00a0200,50", "3\u00a0400,25", "500"], 5100.75),
        (["1.200,50", "3.400,25", "500,00"], 5100.75),
        (["1.200.000", "3.400", "500"], 1203900),
        (["1.200", "3.400", "0.500"], 5.1),
    ],
)
def test_a_column_shows_how_its_digits_are_grouped(tmp_path, cells, total):
    rows = [f'{name},"{cell}"' for name, cell in zip(["りんご", "みかん", "ぶどう"], cells, strict=True)]
    (path := tmp_path / "商品.csv").write_text("\n".join(["商品名,価格(円)", *rows]), encoding="utf-8")
    (answer,) = zsnlu.load(path).ask("商品の価格の合計は?").answers
    assert float(answer.id) == pytest.approx(total)
