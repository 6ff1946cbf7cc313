// An answer, and what it rests on.

import { button, card, element, folded, table } from "./dom.js";

const ROLES = { subj: "主語", pred: "述語", obj: "目的語" };
const STATUSES = { answered: "回答", ambiguous: "確認", unknown: "回答なし" };
const SHOWN_FEATURES = 6;
const SHOWN_TRIPLES = 10;

const percent = (share) => `${Math.round(100 * share)}%`;
const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
const entry = ({ id, label }) => Object.assign(element("span", folded(label)), { title: id.slice(0, 300) });

function choiceButton(choice, choices, choose) {
  const namesake = choices.some((other) => other !== choice && other.label === choice.label);
  return button("button.chip", [choice.label, namesake && element("small", choice.id)], () => choose(choice));
}

export function answerCard(question, result, choose) {
  const { status, choices } = result;
  return element(
    `section.card.answer.${status}`,
    element(
      "p.heading",
      element("span.status", STATUSES[status]),
      element("span.asked", question),
      status === "answered" && element("span.muted", `確信度 ${percent(result.confidence)}`),
    ),
    element("p.message", folded(result.message, 400)),
    choices.length > 0 && element("div.chips.choices", choices.map((choice) => choiceButton(choice, choices, choose))),
  );
}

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
      span.entry && span.entry.id !== span.entry.label && element("small", folded(span.entry.id)),
      others.length > 0 && element("small", `ほかの候補: ${others.join("、")}`),
    ),
    element("span.confidence", percent(span.confidence)),
  );
}

function reading(result) {
  const links = result.spans.length
    ? element("ul.links", result.spans.map(link))
    : element("p.muted", "データの項目にあたる言葉は見つかりませんでした。");
  return card("質問の読み取り", markedQuestion(result), links);
}

/** The first rows of a table, and the rest on request. */
function shortTable(headers, rows, count) {
  const node = element("div", table(headers, rows.slice(0, count)));
  const showAll = () => node.replaceChildren(table(headers, rows));
  if (rows.length > count) node.append(button("button.link", `残り${rows.length - count}件を表示`, showAll));
  return node;
}

function evidence(triples) {
  const rows = triples.map((triple) => [triple.subject, triple.predicate, triple.object].map(entry));
  return card("根拠", shortTable(Object.values(ROLES), rows, SHOWN_TRIPLES));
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
  return element("details.card", element("summary", title), children);
}

export function grounds(result, withReading) {
  const explained = withReading ? result.spans.filter((span) => span.explanation?.length) : [];
  const legend = element("p.muted", "上位の候補の得点（対数オッズ）の内訳です。差の大きい特徴から並べています。");
  return element(
    "div",
    withReading && reading(result),
    result.evidence.length > 0 && evidence(result.evidence),
    result.sparql && disclosure("SPARQL", element("pre", result.sparql)),
    explained.length > 0 && disclosure("この項目を選んだ理由", legend, explained.map(comparison)),
  );
}
