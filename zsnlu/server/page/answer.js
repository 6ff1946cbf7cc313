// What an answer rests on, folded away.

import { element, folded, shortened, table } from "./dom.js";

const ROLES = { subj: "対象", pred: "項目", obj: "値" };
const SHOWN_FEATURES = 6;
const SHOWN_TRIPLES = 10;

const percent = (share) => `${Math.round(100 * share)}%`;
const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
const entry = ({ label }) => folded(label);

function markedQuestion({ text, spans }) {
  const characters = [...text]; // offsets count code points, not UTF-16 units
  const parts = [];
  let at = 0;
  for (const span of spans) {
    parts.push(characters.slice(at, span.start).join(""), element(`mark.${span.role}`, span.text));
    at = span.end;
  }
  return element("p.marked", parts, characters.slice(at).join(""));
}

function link(span) {
  const others = span.alternatives.map((other) => `${other.label.slice(0, 60)} ${percent(other.confidence)}`);
  return element(
    `li.${span.role}`,
    element("span.role", ROLES[span.role]),
    element(
      "div",
      span.text,
      element("span.muted", " → "),
      span.entry ? element("strong", entry(span.entry)) : element("span.muted", "該当する項目なし"),
      others.length > 0 && element("small", `ほかの候補: ${others.join("、")}`),
    ),
    element("span.confidence", percent(span.confidence)),
  );
}

function reading(result) {
  const links = result.spans.length
    ? element("ul.links", result.spans.map(link))
    : element("p.muted", "データの項目にあたる言葉は見つかりませんでした。");
  return [element("h2", "質問の読み取り"), markedQuestion(result), links];
}

const shortTable = (headers, rows, count) => shortened(rows, count, (some) => table(headers, some));

function evidence({ evidence, confidence }) {
  const rows = evidence.map((triple) => [triple.subject, triple.predicate, triple.object].map(entry));
  return [element("h2", `根拠（確信度 ${percent(confidence)}）`), shortTable(Object.values(ROLES), rows, SHOWN_TRIPLES)];
}

/** The features that most set the best candidate apart from the runner-up come first. */
function comparison({ text, role, explanation }) {
  const [best, other] = explanation.map((candidate) => candidate.contributions);
  const gap = (name) => Math.abs((best[name] ?? 0) - (other?.[name] ?? 0));
  const names = Object.keys({ ...best, ...other }).sort((a, b) => gap(b) - gap(a));
  const rows = [
    [element("strong", "合計"), ...explanation.map(({ score }) => element("strong", signed(score)))],
    ...names.map((name) => [name, ...explanation.map(({ contributions }) => signed(contributions[name] ?? 0))]),
  ];
  const headers = [element(`mark.${role}`, text), ...explanation.map(entry)];
  return element("div.comparison", shortTable(headers, rows, 1 + SHOWN_FEATURES));
}

function disclosure(title, ...children) {
  return element("details", element("summary", title), children);
}

export function grounds(result, withReading) {
  const explained = withReading ? result.spans.filter((span) => span.explanation?.length) : [];
  const legend = element("p.muted", "上位の候補の得点（対数オッズ）の内訳です。差の大きい特徴から並べています。");
  const parts = [
    result.evidence.length > 0 && evidence(result),
    withReading && reading(result),
    withReading && result.sparql && disclosure("SPARQL", element("pre", result.sparql)),
    explained.length > 0 && disclosure("この項目を選んだ理由", legend, explained.map(comparison)),
  ];
  return parts.some(Boolean) && disclosure("詳しく", parts);
}
