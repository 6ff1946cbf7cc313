// A conversation, for the visitor's page and for the widget.

import { grounds } from "./answer.js";
import { button, element, folded, notice, shortened, textInput } from "./dom.js";

const KEPT_TURNS = 30;
const LISTED = 10;

const described = (entry) => [folded(entry.label), (entry.detail ?? entry.key) && element("small", entry.detail ?? entry.key)];

/** A sentence that names more things than can be heard gives way to a list. */
function message({ message, answers, total }) {
  const start = answers.length > LISTED / 2 ? message.indexOf(`${answers[0].label}、`) : -1;
  if (start < 0 && answers.length <= LISTED) return element("p.message", folded(message, 400));
  const note = message.match(/（[^（）]*。）$/)?.[0] ?? "";
  return [
    element("p.message", start < 0 ? folded(message, 400) : `${message.slice(0, start)}次の${total}件です。${note}`),
    shortened(answers, LISTED, (entries) => element("ul.answers", entries.map((entry) => element("li", described(entry))))),
    total > answers.length && element("p.muted", `最初の${answers.length}件を表示しています。条件を足すと絞り込めます。`),
  ];
}

/** Each reply goes with the context of its own turn, so that it works whatever has been asked since. */
function replies({ reason, choices, context }, ask) {
  const offered = reason === "confirm" ? ["はい", "いいえ"].map((label) => ({ id: label, label })) : choices;
  const chip = (entry) => button("button.chip", described(entry), () => ask(entry.id, context, entry.label));
  return offered.length > 0 && element("div.chips.choices", offered.map(chip));
}

export function conversation(call, { explain = false } = {}) {
  let context = null;
  const turns = Object.assign(element("div.turns"), { ariaLive: "polite" });
  const examples = Object.assign(element("div.chips.examples"), { role: "group", ariaLabel: "質問の例" });
  const input = textInput({ ariaLabel: "質問", placeholder: "質問を日本語で入力", maxLength: 1000, enterKeyHint: "send" });
  const form = element("form.field", input, element("button.primary", "質問"));
  const startOver = Object.assign(button("button.link", "新しい会話にする", () => remember(null)), { hidden: true });
  const problem = notice();

  function remember(next) {
    context = next;
    startOver.hidden = !next || Object.values(next).every((value) => !value.length);
    input.focus({ preventScroll: true });
  }

  async function send(text, earlier, shownAs) {
    const waiting = Object.assign(element("p.card.waiting", "調べています…"), { role: "status" });
    const turn = element("section.turn", element("p.asked", shownAs), waiting);
    problem.show(null);
    turns.append(turn);
    if (turns.children.length > KEPT_TURNS) turns.firstChild.remove();
    try {
      const result = await call("ask", { text, context: earlier, explain });
      const details = grounds(result, explain && shownAs === text);
      waiting.replaceWith(element(`div.card.answer.${result.status}`, message(result), replies(result, ask), details));
      remember(result.context);
    } catch (failure) {
      turn.remove();
      problem.show(failure.message);
      input.value ||= shownAs === text ? text : "";
    }
    turn.scrollIntoView({ block: "nearest" });
  }

  // One at a time, as a typed question goes on from the answer before it.
  let queue = Promise.resolve();
  function ask(text, earlier, shownAs = text) {
    queue = queue.then(() => send(text, earlier === undefined ? context : earlier, shownAs));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) ask(input.value);
    input.value = "";
  };

  async function refresh() {
    try {
      const { questions } = await call("examples");
      examples.replaceChildren(...questions.map((text) => button("button.chip", text, () => ask(text, null))));
      problem.show(null);
    } catch (failure) {
      problem.show(failure.message);
    }
  }

  const node = element("div.chat", examples, turns, element("div.composer", problem, form, startOver));
  return { node, refresh, focus: () => input.focus() };
}
