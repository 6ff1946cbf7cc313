// What was asked: the misses by cause, the commonest first.

import { button, card, element, folded, shortened, table, textInput } from "./dom.js";
import { mender } from "./owner_mending.js";

const SHOWN = 10;
const CAUSES = {
  no_entity: "名前が見つからなかった", no_predicate: "項目が見つからなかった", no_value: "値が見つからなかった", no_fact: "セルが空欄だった",
  no_match: "条件に合う行がなかった", confirm: "自信がなく、確認した", unsure: "読み取れなかった", which_entity: "どれのことか聞き返した",
  which_subject: "何についてか聞き返した", incomparable: "数として比べられなかった", tie: "差がなかった", too_large: "対象が多すぎた", chat: "あいさつ・雑談", solved: "今は答えられる",
};

function miss({ text, count, message }, call, status) {
  const mend = button("button.chip", "直す", async () => mend.replaceWith(await mender(text, call, status)));
  return element("li.miss", element("strong", text), element("span.muted", ` ${count}回`), element("small", folded(message)), mend);
}

function trial(call, status) {
  const input = textInput({ ariaLabel: "試す質問", placeholder: "質問を入力して試す（記録されません）", maxLength: 1000, required: true });
  const [form, result] = [element("form.field", input, element("button.primary", "試す")), element("div")];
  form.onsubmit = async (event) => {
    event.preventDefault();
    result.replaceChildren(await mender(input.value, call, status));
  };
  return [form, result];
}

export async function logView(call, status) {
  if (!status.log) return element("div", trial(call, status), card("質問の記録", "記録は取っていません。--log ファイル名 を付けて起動すると記録されます。"));
  const { statuses, groups, recent, left_out } = await call("owner/log");
  const [answered, total] = [statuses.answered ?? 0, Object.values(statuses).reduce((sum, count) => sum + count, 0)];
  const misses = (questions) => element("ul.misses", questions.map((question) => miss(question, call, status)));
  const rows = recent.map(({ time, text, message }) => [time.slice(5, 16).replace("T", " "), folded(text), folded(message, 80)]);
  return element(
    "div",
    trial(call, status),
    element("p.summary", `${total}件の質問のうち、${answered}件に答えました。`),
    groups.map(({ reason, count, questions }) => card(`${CAUSES[reason] ?? CAUSES.unsure}（${count}件）`, shortened(questions, SHOWN, misses))),
    left_out > 0 && element("p.muted", `回数の少ない${left_out}種類は省いています。`),
    rows.length > 0 && card("最近の質問", shortened(rows, SHOWN, (some) => table(["日時", "質問", "返答"], some))),
  );
}
