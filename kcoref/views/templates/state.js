// What the user has given and decided. Spans count code points, as the service does.

const KEY = "kcoref review";
const CONTEXT = 20; // characters
const BLANK = { text: "", markup: "text", corrections: [], names: [], renamed: [], rejected: [] };

export const same = (one, other) => one[0] === other[0] && one[1] === other[1];

export function restored() {
  try {
    const { state, draft } = JSON.parse(localStorage.getItem(KEY));
    return { state: { ...BLANK, ...state }, draft };
  } catch {
    return { state: BLANK, draft: "" };
  }
}

// Gives whether the browser had room for it.
export function store(state, draft) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ state, draft }));
    return true;
  } catch {
    return false;
  }
}

// Where the span's words, with those around them, stand once in the new text.
function foundAgain(span, before, text) {
  const lead = before.slice(Math.max(0, span[0] - CONTEXT), span[0]);
  const passage = [...lead, ...before.slice(span[0], span[1] + CONTEXT)].join("");
  const at = text.indexOf(passage);
  if (at < 0 || at !== text.lastIndexOf(passage)) return undefined;
  const start = Array.from(text.slice(0, at)).length + lead.length;
  return [start, start + span[1] - span[0]];
}

export const decisions = (state) => state.corrections.length + state.renamed.length + state.rejected.length;

// Decisions stay where the text around them is as it was.
export function withText(state, text, markup) {
  const [before, after] = [Array.from(state.text), Array.from(text)];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const isOther = 2 * (head + tail) < shortest;
  if (!shortest || markup !== state.markup) return { ...BLANK, text, markup };
  const shift = after.length - before.length;
  const moved = (span) => {
    if (isOther) return foundAgain(span, before, text);
    if (span[1] < head || head === before.length) return span;
    return span[0] > before.length - tail ? [span[0] + shift, span[1] + shift] : foundAgain(span, before, text);
  };
  return {
    ...state,
    text,
    names: state.names.filter(({ name }) => text.includes(name)),
    corrections: state.corrections
      .map(({ span, antecedent }) => ({ span: moved(span), antecedent: antecedent && moved(antecedent) }))
      .filter(({ span, antecedent }) => span && antecedent !== undefined),
    renamed: state.renamed.map(({ span, name }) => ({ span: moved(span), name })).filter(({ span }) => span),
    rejected: state.rejected.map(moved).filter(Boolean),
  };
}

export function withLinks(state, spans, antecedent) {
  const kept = state.corrections.filter((old) => !spans.some((span) => same(span, old.span)));
  return { ...state, corrections: [...kept, ...spans.map((span) => ({ span, antecedent }))] };
}

export const withoutLink = (state, span) => ({ ...state, corrections: state.corrections.filter((old) => !same(span, old.span)) });

export function withName(state, entity, name) {
  const kept = state.renamed.filter((old) => !entity.mentions.some((span) => same(span, old.span)));
  return { ...state, renamed: name ? [...kept, { span: entity.anchor, name }] : kept };
}

export function withPronouns(state, entity, pronouns) {
  const kept = state.names.filter((old) => old.name !== entity.name);
  return { ...state, names: pronouns ? [...kept, { name: entity.name, pronouns }] : kept };
}

export function withRejection(state, span) {
  const kept = state.rejected.filter((old) => !same(old, span));
  return { ...state, rejected: kept.length < state.rejected.length ? kept : [...kept, span] };
}
