"use strict";

const element = (id) => document.getElementById(id);
const form = document.querySelector("form");
const submit = form.querySelector("button");

async function view(text) {
  const response = await fetch("view", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text }),
  }).catch(() => {
    throw new Error("the service does not answer; is kcoref serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (submit.disabled) return;
  submit.disabled = true;
  element("error").textContent = element("copied").textContent = "";
  try {
    const answer = await view(element("text").value);
    element("chains").innerHTML = answer.html; // the server has escaped the user's text
    element("rewritten").textContent = answer.rewritten;
    element("result").hidden = false;
  } catch (error) {
    element("result").hidden = true;
    element("error").textContent = `Not resolved: ${error.message}`;
  } finally {
    submit.disabled = false;
  }
});

element("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

// Taking the focus would close an open panel, and move the button from under the pointer.
element("copy").addEventListener("mousedown", (event) => event.preventDefault());

element("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(element("rewritten").textContent);
    element("copied").textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from plain HTTP pages of other machines.
    getSelection().selectAllChildren(element("rewritten"));
    element("copied").textContent = "Selected: press Ctrl+C";
  }
});
