// The review page: sends the state to the service, and draws what comes back.

import { drawEntities, drawLinks, drawRewritten, make, makeToolbar, rewrittenPieces } from "./drawing.js";
import { entityPanel, mentionPanel } from "./panels.js";
import { decisions, restored, same, store, withLinks, withRejection, withText } from "./state.js";

const EXAMPLE = `Dr. Imani Sesay runs a clinic in Bo. She hired Peter Lund last spring, and he has doubled its reach.

"I could not manage without you," Sesay told Peter. He laughed, and showed her the new van. It had arrived that morning, and the nurses had already given it a name. They called it Hope.`;
const MARKUPS = { md: "markdown", markdown: "markdown", html: "html", htm: "html" };

const element = (id) => document.getElementById(id);
const [text, markup, links, panel] = ["text", "markup", "links", "panel"].map(element);
const spanOf = (key) => key.split("-").slice(0, 2).map(Number);
const say = (status = "", error = "") => ([element("status").textContent, element("error").textContent] = [status, error]);

let { state, draft } = restored();
let [view, selected, isPicking, isBusy] = [null, null, false, false];
const [history, visited] = [[], new Set()];

async function ask(wanted, more = {}) {
  const response = await fetch("review", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...wanted, rejected: undefined, ...more }),
  }).catch(() => {
    throw new Error("the service does not answer; is kcoref serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function viewOf(answer, source) {
  const letters = Array.from(source);
  const byKey = new Map(answer.mentions.map((mention) => [mention.span.join("-"), mention]));
  const entities = answer.entities.map((entity, index) => {
    const nouns = entity.mentions.filter((span) => !byKey.get(span.join("-"))?.antecedents);
    return { ...entity, index, nouns, anchor: nouns[0] ?? entity.mentions[0] };
  });
  return {
    ...answer,
    entities,
    byKey,
    byCount: entities.toSorted((a, b) => b.mentions.length - a.mentions.length),
    slice: (span) => letters.slice(span[0], span[1]).join(""),
    entityOf: (mention) => entities[mention.entity],
  };
}

// The state changes only once the service has accepted it.
async function change(wanted, { isUndone = false } = {}) {
  if (isBusy) return say("Still working on the last step…");
  isBusy = true;
  element("result").setAttribute("aria-busy", true);
  say("Working…");
  try {
    const needsService = !view || ["text", "markup", "corrections", "names", "renamed"].some((key) => wanted[key] !== state[key]);
    if (needsService) view = viewOf(await ask(wanted), wanted.text);
    if (wanted.text !== state.text) {
      selected = null;
      visited.clear();
    }
    if (isUndone) history.pop();
    else if (wanted !== state && state.text) history.push(state);
    if (isUndone && wanted.text !== state.text) text.value = wanted.text;
    if (isUndone) markup.value = wanted.markup;
    const lost = wanted.text === state.text || isUndone ? 0 : decisions(state) - decisions(wanted);
    state = wanted;
    drawLinks(links, view);
    drawRewritten(element("rewritten"), view, state.rejected);
    drawEntities(element("entities"), view);
    element("result").hidden = false;
    say();
    drawSelection();
    noteText();
    if (lost) say(`${lost} of your decisions no longer fit the text. Undo brings the old text back.`);
  } catch (error) {
    say("", `Not done: ${error.message}`);
  } finally {
    isBusy = false;
    element("result").removeAttribute("aria-busy");
  }
}

const isStale = () => view !== null && (text.value !== state.text || markup.value !== state.markup);

function noteText() {
  if (isStale()) say("The text has changed, so this result is out of date. Press Resolve.");
  else if (element("result").classList.contains("stale")) say();
  element("result").classList.toggle("stale", isStale());
  for (const id of ["copy", "download", "doubt"]) element(id).disabled = isStale();
  element("undo").setAttribute("aria-disabled", !history.length);
  element("example").hidden = text.value !== "";
  if (view) element("doubt").textContent = `Next doubt (${doubts().length})`;
  if (!store(state, text.value)) say("The browser has no room to keep this text for a reload.");
}

function selectedEntity() {
  const span = selected?.entity;
  return span && view.entities.find((entity) => entity.mentions.some((own) => same(own, span)));
}

function drawSelection() {
  const mention = selected?.mention && view.byKey.get(selected.mention);
  const entity = mention ? view.entityOf(mention) : selectedEntity();
  for (const old of links.querySelectorAll(".same, .selected")) old.classList.remove("same", "selected");
  for (const own of entity ? links.querySelectorAll(`[data-number="${entity.index + 1}"]`) : []) own.classList.add("same");
  for (const row of element("entities").querySelectorAll("button")) row.setAttribute("aria-pressed", row.dataset.key === String(entity?.index));
  if (mention) control(selected.mention).classList.add("selected");
  links.classList.remove("picking");
  isPicking = false;
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const isOpen = panel.querySelector("details")?.open;
  const actions = { change, close, pick, next: () => nextMention(entity) };
  panel.hidden = !mention && !entity;
  panel.replaceChildren(...(mention ? mentionPanel(view, state, mention, actions) : entity ? entityPanel(view, state, entity, actions) : []));
  if (isOpen) panel.querySelector("details")?.setAttribute("open", "");
  if (focused) (panel.querySelector(`[name="${focused.name}"]`) ?? panel).focus({ preventScroll: true });
  panel.parentElement.scrollTop = 0;
  if (mention?.antecedents) explain(mention);
}

async function explain(mention) {
  const [reason, scores] = [element("reason"), element("scores")];
  const answer = await ask(state, { explain: mention.span }).catch((error) => ({ reason: error.message, scores: "" }));
  reason.textContent = answer.reason;
  scores.innerHTML = answer.scores; // the service has escaped the user's text
}

const control = (key) => links.querySelector(`[data-key="${key}"]`);

function show(key) {
  const [own, pane] = [control(key).getBoundingClientRect(), links.getBoundingClientRect()];
  if (own.top < pane.top || own.bottom > pane.bottom) links.scrollTop += own.top - pane.top - pane.height / 3;
}

function select(selection, byKeyboard) {
  selected = selection;
  drawSelection();
  if (byKeyboard) panel.focus({ preventScroll: true });
}

function close() {
  const opener = selected?.mention ? control(selected.mention) : element("entities").querySelector("[aria-pressed=true]");
  select(null);
  opener?.focus({ preventScroll: true });
}

function pick() {
  isPicking = true;
  links.classList.add("picking");
  say("Choose what it refers to in the text, or press Escape.");
  control(selected.mention).focus({ preventScroll: true });
}

function nextMention(entity) {
  const keys = entity.mentions.map((span) => span.join("-")).filter(control);
  const key = keys[(keys.indexOf(links.querySelector(".selected")?.dataset.key) + 1) % keys.length];
  links.querySelector(".selected")?.classList.remove("selected");
  if (!key) return;
  control(key).classList.add("selected");
  show(key);
}

function doubts() {
  const corrected = new Set(state.corrections.map(({ span }) => String(span)));
  const open = view.mentions.filter((mention) => mention.doubtful && !corrected.has(String(mention.span)));
  return open.sort((a, b) => a.probability - b.probability).map((mention) => mention.span.join("-"));
}

const resolve = () => change(isStale() || !view ? withText(state, text.value, markup.value) : state);
const undo = () => history.length && change(history.at(-1), { isUndone: true });

function load(content, kind) {
  [text.value, markup.value] = [content, kind];
  noteText();
  resolve();
}

function read(file, encoding) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: reject });
    reader.readAsText(file, encoding); // a byte-order mark overrules the encoding
  });
}

makeToolbar(links, (key, byKeyboard) => {
  if (isPicking && key !== selected.mention) change(withLinks(state, [spanOf(selected.mention)], spanOf(key)));
  else select({ mention: key }, byKeyboard);
});
makeToolbar(element("entities"), (key, byKeyboard) => {
  select({ entity: view.entities[key].anchor }, byKeyboard);
  nextMention(view.entities[key]);
});
makeToolbar(element("rewritten"), (key) => change(withRejection(state, spanOf(key))));

element("input").addEventListener("submit", (event) => {
  event.preventDefault();
  resolve();
});
text.addEventListener("input", noteText);
markup.addEventListener("change", noteText);
element("example").addEventListener("click", () => load(EXAMPLE, "text"));
element("open").addEventListener("click", () => element("file").click());
element("undo").addEventListener("click", undo);

element("file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  let content = await read(file, "utf-8").catch(() => "");
  if (content.includes("\ufffd")) content = await read(file, "windows-1252");
  target.value = "";
  if (!content.trim() || /^%PDF|\0/.test(content)) say("", `${file.name} holds no text to read. Save it as plain text, Markdown or HTML.`);
  else load(content, MARKUPS[file.name.split(".").at(-1).toLowerCase()] ?? "text");
});

element("doubt").addEventListener("click", ({ detail }) => {
  const open = doubts();
  if (open.every((key) => visited.has(key))) visited.clear();
  const key = open.find((own) => !visited.has(own));
  if (!key) return say("No doubtful link is left.");
  visited.add(key);
  select({ mention: key }, detail === 0);
  show(key);
});

element("copy").addEventListener("click", async () => {
  const pieces = rewrittenPieces(view, state.rejected);
  try {
    await navigator.clipboard.writeText(pieces.map((piece) => (typeof piece === "string" ? piece : piece[1])).join(""));
    say("Copied");
  } catch {
    // Browsers keep the clipboard from plain HTTP pages of other machines.
    getSelection().selectAllChildren(element("rewritten"));
    say("Selected: press Ctrl+C");
  }
});

element("download").addEventListener("click", async () => {
  try {
    const line = `${JSON.stringify(await ask(state, { download: true }))}\n`;
    const href = URL.createObjectURL(new Blob([line], { type: "application/jsonl" }));
    make("a", { href, download: "reviewed.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  } catch (error) {
    say("", `Not downloaded: ${error.message}`);
  }
});

document.addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && isCommand) element("input").requestSubmit();
  else if (event.key === "z" && isCommand && !event.target.matches("textarea, input")) undo();
  else if (event.key === "Escape" && selected) {
    say();
    if (isPicking) drawSelection();
    else close();
  }
});

[text.value, markup.value] = [draft, state.markup];
noteText();
if (state.text) change(state);
