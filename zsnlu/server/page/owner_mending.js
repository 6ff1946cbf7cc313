// Teaching a word: pick it from the question, then pick what it means.

import { button, element, notice, textInput } from "./dom.js";

const KINDS = { value: "名前や値", column: "列" };
const OFFERED = 20;

function picker(call, problem, pick) {
  const search = textInput({ ariaLabel: "絞り込み", placeholder: "絞り込み", maxLength: 200 });
  const groups = element("div");
  async function offer() {
    const words = search.value;
    const found = await Promise.all(Object.keys(KINDS).map((kind) => call(`owner/targets?${new URLSearchParams({ kind, search: words })}`)));
    if (words !== search.value) return; // later typing has overtaken it
    const group = ([kind, title], number) => {
      const { targets, total } = found[number];
      const chips = targets.slice(0, OFFERED).map(({ label, hint }) => button("button.chip", [label, element("small", hint.slice(0, 20))], () => pick(kind, label)));
      return element(`div.targets.${kind}`, element("p.muted", title, total > OFFERED && `（${total}件のうち${OFFERED}件）`), element("div.chips", chips));
    };
    groups.replaceChildren(...Object.entries(KINDS).map(group));
  }
  search.oninput = () => offer().catch((failure) => problem.show(failure.message));
  search.oninput();
  return [element("div.field", search), groups];
}

export async function mender(text, call, status) {
  const [problem, node] = [notice(), element("div.card.mending")];
  const attempt = (work) => work().then(() => problem.show(null), (failure) => problem.show(failure.message));

  function offer(result) {
    const alias = textInput({ ariaLabel: "教える言葉", value: result.phrases[0] ?? "", maxLength: 100 });
    const save = (kind, target) =>
      attempt(async () => {
        const correction = { kind, target, alias: alias.value };
        showSaved(correction, await call("owner/corrections", { ...correction, text }));
      });
    const steps = [
      element("h2", "1. 伝わらなかった言葉"),
      element("div.field", alias),
      element("div.chips.phrases", result.phrases.map((phrase) => button("button.chip", phrase, () => (alias.value = phrase)))),
      element("h2", "2. その言葉が指すもの（選ぶと保存されます）"),
      problem,
      status.settings && picker(call, problem, save),
    ];
    const needsSettings = element("p.muted", "言葉を教えるには、--settings 設定ファイル を付けて起動してください。");
    node.replaceChildren(element("div", element("p", `今の返答: ${result.message}`), status.settings ? steps : needsSettings));
  }

  function showSaved(correction, result) {
    const undo = () => attempt(() => call("owner/undo", correction).then(start));
    node.replaceChildren(
      element("p.saved", `「${correction.alias}」を「${correction.target}」のこととして覚えました。`),
      element("p", `今の返答: ${result.message}`),
      problem,
      element("div.chips", button("button.chip", "取り消す", undo), result.status !== "answered" && button("button.chip", "ほかの言葉も教える", () => offer(result))),
    );
  }

  const start = async () => offer(await call("owner/try", { text }));
  node.append(problem);
  await attempt(start);
  return node;
}
