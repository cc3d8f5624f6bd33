// The page of questions: takes answers from the keyboard, and shows more questions without losing any answer.
(() => {
  "use strict";
  const form = document.getElementById("questions");
  const all = (selector, within = form) => [...within.querySelectorAll(selector)];
  const takeClear = form.querySelector("[data-take-clear]");
  // A question that is answered by a key has none, so that the key is not typed into a box.
  const boxOf = (question) => question.querySelector("[data-key]") ? null
    : question.querySelector("input:not([type=hidden], [type=radio], [type=checkbox]), select");

  function turnTo(at) {
    const question = all(".question")[at];
    if (!question) return at > 0 && form.querySelector("#more a, :scope > .save button").focus();
    (boxOf(question) ?? question).focus({ preventScroll: true });
    question.scrollIntoView({ block: "nearest" });
  }
  form.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const question = target.closest(".question");
    const at = all(".question").indexOf(question);
    const isTyping = target.matches("input:not([type=radio], [type=checkbox]), select");
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) event.repeat || form.requestSubmit();
    else if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    else if (key === "Enter" && target.type !== "file" && !target.href) turnTo(at + 1);
    else if (isTyping) return;
    else if (key === "ArrowDown" || key === "ArrowUp") turnTo(at + (key === "ArrowDown" ? 1 : -1));
    else if (key === "Backspace" || key === "Delete") all("input:checked", question).forEach((one) => { one.checked = false; });
    else if (/^\d$/.test(key) && boxOf(question)) return boxOf(question).focus();
    else {
      const option = all("[data-key]", question).find((one) => one.dataset.key === key);
      if (!option) return;
      option.click();
      turnTo(at + 1);
    }
    event.preventDefault();
  });

  // One choice among copies is an answer on each of them.
  form.addEventListener("formdata", ({ formData }) => {
    for (const chosen of all("[data-answers]:checked")) {
      formData.delete(chosen.name);
      Object.entries(JSON.parse(chosen.dataset.answers)).forEach(([name, answer]) => formData.set(name, answer));
    }
  });

  takeClear.addEventListener("click", () => {
    all("[data-clear]").filter((one) => !one.closest(".question").querySelector("input:checked")).forEach((one) => one.click());
  });

  form.addEventListener("click", async (event) => {
    const more = event.target.closest("#more");
    if (!more || !event.target.href) return;
    event.preventDefault();
    const text = await fetch(event.target.href).then((response) => response.ok && response.text()).catch(() => "");
    if (!text || !more.isConnected) return;
    const page = new DOMParser().parseFromString(text, "text/html");
    const rowOf = (question) => question.querySelector("[name^='row.']")?.value ?? question.textContent;
    const [shown, count] = [new Set(all(".question").map(rowOf)), all(".question").length];
    const further = all(".question", page).filter((question) => !shown.has(rowOf(question)));
    more.replaceWith(...further, ...all("#more", page));
    takeClear.hidden = !form.querySelector("[data-clear]");
    turnTo(count);
  });
  if (!scrollY) turnTo(0);
})();
