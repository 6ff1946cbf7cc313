// The words that were taught, to undo or to export.

import { button, card, element, notice, table } from "./dom.js";

async function download(call) {
  const href = URL.createObjectURL(new Blob([await call("owner/gold")]));
  Object.assign(element("a"), { href, download: "mended.jsonl" }).click();
}

export async function correctionsView(call, status) {
  if (!status.settings) return card("教えた言葉", "言葉を教えるには、--settings 設定ファイル を付けて起動してください。");
  const [problem, listing] = [notice(), element("div")];
  const report = (failure) => problem.show(failure.message);

  function show({ corrections }) {
    const row = ({ questions, ...correction }) => {
      const undo = () => call("owner/undo", correction).then(show, report);
      return [correction.alias, correction.target, questions.join(" / "), button("button.link", "取り消す", undo)];
    };
    listing.replaceChildren(corrections.length ? table(["言葉", "指すもの", "きっかけの質問", ""], corrections.map(row)) : "まだありません。");
  }

  show(await call("owner/corrections"));
  const exporting = button("button.link", "直した質問を採点用に書き出す", () => download(call).catch(report));
  return card(`教えた言葉（${status.settings} に保存）`, problem, listing, exporting);
}
