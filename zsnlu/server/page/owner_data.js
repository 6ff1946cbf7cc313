// The data as it was read.

import { card, element, table } from "./dom.js";

const KINDS = {
  name: "名前", code: "コード", link: "ほかの行への参照", amount: "数値", date: "日付", clock: "時刻", hours: "時間帯", days: "曜日・日",
  closed: "休みの日", mark: "あり・なし", list: "複数の項目", address: "住所", coordinate: "位置", phone: "電話番号", url: "URL・メール",
  category: "分類", text: "文字", prose: "文章", question: "質問", answer: "回答",
};

const quoted = (texts) => texts.map((text) => `「${text}」`).join("");
const list = (texts) => texts.length > 0 && element("ul", texts.map((text) => element("li", text)));

function facts({ name, code, keys = [], totals = [], joins = [], schedule = [], unread = [], notes = [], columns }) {
  return [
    name && `行の名前は${quoted([name])}の列です。`,
    code && code !== name && `${quoted([code])}の列のコードでも行を探せます。`,
    keys.length > 0 && `行は${quoted(keys)}で見分けます。`,
    totals.length > 0 && `${quoted(totals)}は合計の行なので、件数や順位には入れません。`,
    ...joins.map((join) => `${quoted([join.column])}の列は、表${quoted([join.table])}の行を指しています（${join.cells}件）。`),
    schedule.length > 0 && `開いているかどうかは${quoted(schedule)}から判断します。`,
    ...unread.map((column) => `${quoted([column.header])}の${column.unread}件は文字としてだけ読みました（例: ${quoted(column.unread_samples)}）。`),
    ...columns.filter((column) => column.lacks_unit).map(({ header }) => `${quoted([header])}の単位が分かりません。見出しに（円）や（千円）を足してください。`),
    ...notes,
  ].filter(Boolean);
}

function tableCard(found) {
  const heading = ({ header, kind, unit }) => [element("strong", header || KINDS.name), element("small", KINDS[kind], unit && `（${unit}）`)];
  const sample = element("div.sample", table(found.columns.map(heading), found.sample));
  return card(`${found.title || "表"}（${found.rows.toLocaleString("ja")}行）`, list(facts(found)), sample);
}

export async function dataView(call) {
  const { tables, left_out, hidden, unmatched } = await call("owner/data");
  const why = ({ table, column, by_default }) => `${table && `${table}の`}${quoted([column])}（${by_default ? "見出しから非公開と判断" : "設定で指定"}）`;
  return element(
    "div",
    unmatched.length > 0 && element("p.notice", `設定にある${quoted(unmatched)}は、今のデータに見つかりません。`),
    hidden.length > 0 && card("隠している列", list(hidden.map(why))),
    tables.map(tableCard),
    left_out > 0 && element("p.muted", `ほかに${left_out}種類あります。`),
  );
}
