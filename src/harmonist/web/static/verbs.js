// The forms under the grid: running a verb, watching it, and downloading what it found.

import { adopt } from "./edits.js";
import { state, touch } from "./state.js";
import { $, $$, ask, download, encoded, guarded, make, menu, say } from "./util.js";

const DOCUMENTS = {
  docx: "Word", tex: "LaTeX", html: "HTML", md: "Markdown", xlsx: "Excel",
  csv: "CSV", tsv: "TSV", txt: "Text", json: "JSON",
};
const PICTURES = ["svg", "pdf", "png", "tikz"];
let working = null; // the job that Cancel stops
let shown = null;
let turn = 0; // counts cancellations, so that a run which is still starting hears of them

const option = (text, value = text) => make("option", { value }, text);

function selectTab(verb) {
  for (const tab of $$("[role=tab]")) {
    const chosen = tab.dataset.verb === verb;
    Object.assign(tab, { ariaSelected: String(chosen), tabIndex: chosen ? 0 : -1 });
    $(`#form-${tab.dataset.verb}`).hidden = !chosen;
  }
}

function fillForms() {
  const { ratings, settings } = state.doc;
  for (const form of $$("form[data-verb]")) {
    $$("[data-ratings]", form).forEach((label) => (label.hidden = !ratings));
    for (const control of $$("[name]", form)) {
      const choices = { column: ratings?.columns, filter: ratings?.filters }[control.dataset.kind];
      const none = control.dataset.kind === "filter" ? "(all rows)" : "automatic";
      if (choices) control.replaceChildren(option(none, ""), ...choices.map((name) => option(name)));
      const value = settings[form.dataset.verb]?.[control.name] ?? "";
      if (control.type === "checkbox") control.checked = Boolean(value);
      else control.value = value;
    }
  }
  for (const line of $$(".ratings")) {
    $("span", line).textContent = ratings ? `Using ${ratings.name}.` : "";
    $("button", line).hidden = !ratings;
  }
}

function setRatings(ratings) {
  state.doc.ratings = ratings;
  for (const control of $$("[data-ratings] select")) {
    delete state.doc.settings[control.form.dataset.verb]?.[control.name];
  }
  touch();
  fillForms();
}

// Resolves to the job's last state, or to null if it was cancelled or overtaken.
async function watch(job) {
  working = job;
  $("#working").hidden = false;
  try {
    while (working === job) {
      const found = await ask("poll", { job });
      if (found.status === "failed") throw new Error(found.errors.join("\n"));
      if (found.status !== "running") return found.status === "done" && working === job ? found : null;
      $("#doing").textContent = `${found.label ?? "Working"}…`;
      if (found.total) Object.assign($("progress"), { max: found.total, value: found.done });
      else $("progress").removeAttribute("value");
      await new Promise((resolve) => setTimeout(resolve, 120));
    }
    return null;
  } finally {
    if (working === job) working = null;
    $("#working").hidden = working === null;
  }
}

async function cancel() {
  const job = working;
  working = null;
  turn++;
  if (job) await ask("cancel", { job });
}

function markStale() {
  const { verb, rows, columns, mode } = shown;
  const usesGrammar = verb === "evaluate" || state.doc.praat?.strategy;
  const gist = (columns, mode) => JSON.stringify(usesGrammar ? [columns, mode] : columns.map(({ name }) => name));
  $("#stale").hidden = rows === state.doc.rows && gist(columns, mode) === gist(state.doc.columns, state.doc.mode);
}

async function run(verb) {
  say();
  const [stopping, mine] = [cancel(), turn];
  await stopping;
  const { rows, columns, mode } = state.doc;
  const { job, command, download: kind } = await ask("run", { document: state.doc, verb });
  if (mine !== turn) return ask("cancel", { job });
  const found = await watch(job);
  if (!found) return;
  shown = { job, verb, grammar: found.grammar, rows, columns, mode };
  $("#report").innerHTML = found.html; // escaped by the server's one HTML writer
  $("#command").textContent = command;
  $("#command-note").textContent = `To reproduce it${kind && `, download the table as ${kind} and run`}:`;
  $("#adopt").hidden = !["ot", "hg", "maxent"].includes(found.grammar?.model);
  $("#download").replaceChildren(
    option("Download the result", ""),
    ...Object.entries(DOCUMENTS).map(([medium, name]) => option(`${name} (.${medium})`, medium)),
    ...(found.grammar ? [option("The grammar (.json)", "grammar")] : []),
    ...found.figures.flatMap((figure) =>
      [...PICTURES, ...(/^(hasse|hierarchy|t-order)/.test(figure) ? ["dot"] : [])]
        .map((medium) => option(`Figure: ${figure} (.${medium})`, `${medium} ${figure}`))),
  );
  markStale();
  $("#result").hidden = false;
  $("#result").focus();
}

menu("#download", async (value) => {
  const [medium, figure] = value.split(" ");
  const { job, verb } = shown;
  if (working) throw new Error("Wait for the work in progress, or cancel it, and then download.");
  await ask("render", { job, medium, figure });
  if (!(await watch(job))) return;
  const name = medium === "grammar" ? "grammar.json" : `${figure ?? verb}.${medium}`;
  download(name, (await ask("file", { job })).content);
});

$("#cancel").onclick = guarded(cancel);
$("#adopt").onclick = () => adopt(shown.grammar);

$$("[role=tab]").forEach((tab, at, tabs) => {
  tab.onclick = () => selectTab(tab.dataset.verb);
  tab.onkeydown = ({ key }) => {
    const next = tabs[at + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN)];
    next?.click();
    next?.focus();
  };
});

for (const form of $$("form[data-verb]")) {
  const { verb } = form.dataset;
  form.onsubmit = guarded((event) => (event.preventDefault(), run(verb)));
  form.oninput = ({ target }) => {
    if (!target.name) return;
    state.doc.settings[verb] = Object.fromEntries(new FormData(form));
    touch();
  };
}

for (const line of $$(".ratings")) {
  $("button", line).onclick = () => setRatings(null);
  $("input", line).onchange = guarded(async ({ target }) => {
    const file = await encoded(target.files[0]);
    target.value = "";
    setRatings(await ask("ratings", { file }));
  });
}

state.events.addEventListener("opened", () => {
  cancel();
  $("#result").hidden = true;
  fillForms();
  const judged = state.doc.ratings || state.doc.columns.some((column) => column.role === "judgment");
  selectTab(judged ? "fit" : "rank");
});

state.events.addEventListener("changed", () => shown && markStale());
