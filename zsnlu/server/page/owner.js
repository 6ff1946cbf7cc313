// The owner's page and its three views.

import { signIn } from "./client.js";
import { byId, element, notice } from "./dom.js";
import { correctionsView } from "./owner_corrections.js";
import { dataView } from "./owner_data.js";
import { logView } from "./owner_log.js";

const KEY = "zsnlu owner's token";
const RETRY_MS = 2000;
const VIEWS = { "#data": dataView, "#log": logView, "#corrections": correctionsView };

const { form, call } = signIn(KEY, "管理用のトークンを入力してください（起動したときに表示されます）。", show);
const [problem, view] = [notice(), element("div")];
let latest = 0;

async function show() {
  if (location.hash.startsWith("#token=")) {
    sessionStorage.setItem(KEY, location.hash.slice("#token=".length));
    history.replaceState(null, "", "#data"); // so that it is neither bookmarked nor seen
  }
  const [request, name] = [++latest, location.hash in VIEWS ? location.hash : "#data"];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === name ? "page" : null;
  try {
    const status = await call("owner/status");
    const content = await VIEWS[name](call, status);
    if (request !== latest) return;
    byId("files").textContent = status.files.join("、");
    problem.show(status.problem && `変更後のファイルを読み込めないため、変更前のデータで答えています。原因: ${status.problem}`);
    view.replaceChildren(content);
  } catch (failure) {
    problem.show(failure.message);
    if (!failure.status) setTimeout(() => request === latest && show(), RETRY_MS);
  }
}

document.querySelector("main").append(form, problem, view);
addEventListener("hashchange", show);
show();
