// What `zsnlu kb inspect` reports.

import { card, element, table } from "./dom.js";

const COUNTS = { triples: "トリプル", facts: "事実", entities: "エンティティ", aliases: "別名" };

function predicateRow(predicate) {
  const aliases = predicate.aliases.join("、");
  const label = Object.assign(element("strong", predicate.label), { title: predicate.id });
  const [coarse, ...finer] = Object.values(predicate.types);
  return [
    [label, aliases && element("small", aliases)],
    predicate.samples.map((sample) => element("div", sample)),
    [coarse, finer.map((type) => element("small", type))],
    predicate.facts,
  ];
}

export function reportView(report) {
  const count = ([name, label]) => element("div.card", element("strong", report[name].toLocaleString("ja")), label);
  const list = (texts) => element("ul", texts.map((text) => element("li", text)));
  const kind = ({ label, members }) => element("span.chip", label, " ", element("span.muted", members));
  const predicates = table(["ラベル", "値の例", "型", "件数"], report.predicates.map(predicateRow));
  return element(
    "div",
    element("div.counts", Object.entries(COUNTS).map(count)),
    report.advice.length > 0 && card("改善のヒント", Object.assign(list(report.advice), { lang: "en" })),
    report.classes.length > 0 && card("クラス", element("div.chips", report.classes.map(kind))),
    card(`述語（${report.predicates.length}件）`, element("div.predicates", predicates)),
    card("名前の出どころ", table(["述語", "件数"], Object.entries(report.name_sources))),
    report.unnamed > 0 && card(`名前のないエンティティ（${report.unnamed}件）`, list(report.unnamed_examples)),
  );
}
