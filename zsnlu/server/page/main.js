// The dialogue with the server, and the two views.

import { answerCard, grounds } from "./answer.js";
import { button, byId, element, folded } from "./dom.js";
import { reportView } from "./report.js";

const KEPT_TURNS = 20;

let token = null;
let context = null;
let shownTurn = null;
let latestRequest = 0;

function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}

/** The reply, or null once the failure has been shown. */
async function call(path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    const response = await fetch(path, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
    const reply = await response.json();
    if (response.ok) return reply;
    if (response.status === 401) {
      byId("sign-in").hidden = false;
      byId("token").focus();
      showError(token && "トークンが違います。もう一度入力してください。");
    } else {
      showError(`処理できませんでした: ${reply.error}`);
    }
  } catch {
    showError("サーバーに接続できません。zsnlu serve が動いているか確かめてください。");
  }
  return null;
}

function setContext(next) {
  context = next && Object.values(next).some((value) => value.length) ? next : null;
  byId("following").hidden = !context;
}

function showTurn(turn) {
  if (shownTurn) {
    const { question, message } = shownTurn;
    byId("history").prepend(element("div", element("dt", question), element("dd", folded(message))));
    byId("history").children[KEPT_TURNS]?.remove();
    byId("earlier").hidden = false;
  }
  shownTurn = turn;
}

/** A choice is sent by its id and shown by its label. The id's words are not worth showing as a reading. */
async function ask(text, shownAs = text) {
  const request = ++latestRequest;
  showError(null);
  byId("answer").ariaBusy = "true";
  const result = await call("ask", { text, context, explain: true });
  if (request !== latestRequest) return; // a later question has overtaken it
  byId("answer").ariaBusy = "false";
  if (!result) return;
  setContext(result.context);
  showTurn({ question: shownAs, message: result.message });
  byId("answer").replaceChildren(answerCard(shownAs, result, (choice) => ask(choice.id, choice.label)));
  byId("grounds").replaceChildren(grounds(result, shownAs === text));
  if (byId("question").value === text) byId("question").value = "";
  checkHealth();
}

async function checkHealth() {
  byId("stale").hidden = !(await call("health"))?.stale;
}

function askExample(question) {
  setContext(null);
  ask(question);
}

async function showView() {
  const view = location.hash === "#kb" ? "kb" : "ask";
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.hash === `#${view}`;
    link.ariaCurrent = current ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = !current;
  }
  showError(null);
  checkHealth();
  const examples = await call("examples");
  if (!examples) return;
  byId("files").textContent = examples.files.join("、");
  byId("examples").replaceChildren(...examples.questions.map((text) => button("button.chip", text, () => askExample(text))));
  const report = view === "kb" && (await call("kb"));
  if (report) byId("kb-view").replaceChildren(reportView(report));
}

byId("question").addEventListener("keydown", (event) => {
  // Safari ends the composition before the key event, and marks that event with 229 instead.
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});

byId("ask-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("question").value.trim()) ask(byId("question").value);
});

byId("start-over").addEventListener("click", () => {
  setContext(null);
  byId("question").focus();
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token = byId("token").value;
  byId("sign-in").hidden = true;
  showView();
});

addEventListener("hashchange", showView);
showView();
