// Sends forms and dropped files, and shows progress.
(() => {
  "use strict";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const given = document.body.dataset;
  const status = document.getElementById("status");
  const [bar, statusText, reloadLink] = status.children;
  let isTouched = false;
  let isSending = false;
  document.addEventListener("input", () => { isTouched = true; });

  function show(text, done, total) {
    status.hidden = bar.hidden = false;
    reloadLink.hidden = true;
    statusText.textContent = text;
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  }
  function tell(text) {
    const said = Object.assign(document.getElementById("said"), { textContent: text, hidden: false });
    setTimeout(() => { said.hidden = true; }, 4000);
  }
  function reload() {
    const opened = all("details").map((one) => one.open);
    sessionStorage.place = JSON.stringify([location.href, opened, scrollY]);
    location.reload();
  }
  const [address, opened, place] = JSON.parse(sessionStorage.place ?? "[]");
  if (address === location.href && opened.length === all("details").length) {
    all("details").forEach((one, at) => { one.open = opened[at]; });
    scrollTo(0, place);
  }
  sessionStorage.clear();

  // What has been typed stays where it is, whatever the answer.
  const answerBox = (content) => Object.assign(document.createElement("div"), { className: "refused", role: "alert" }, content);
  function clearAnswers(form) {
    all(".refused", form).forEach((box) => box.remove());
    for (const field of all("[aria-invalid]", form)) {
      field.removeAttribute("aria-invalid");
      field.removeAttribute("aria-describedby");
    }
  }
  function showInForm(form, content) {
    const box = answerBox(content);
    (form.querySelector(":scope > .save") ?? form.querySelector(".save") ?? form).append(box);
    box.scrollIntoView({ block: "nearest" });
    return box;
  }
  function refuse(form, content) {
    clearAnswers(form);
    return showInForm(form, content);
  }
  // A slip stands beside its field. If that cannot be seen, it stands in its question, or else by the button.
  let slipsShown = 0;
  function showSlips(form, slips) {
    clearAnswers(form);
    const toFocus = slips.map(([name, innerHTML]) => {
      const named = [...form.elements].filter((field) => name && field.name === name);
      const fields = named.filter((field) => field.type !== "hidden");
      const question = named[0]?.closest("fieldset");
      const content = { innerHTML, id: `slip-${++slipsShown}`, tabIndex: -1 };
      if (!fields.length) return question ? question.appendChild(answerBox(content)) : showInForm(form, content);
      const last = fields.at(-1);
      (last.closest("label") ?? last).after(answerBox({ ...content, className: "refused slip" }));
      for (const field of fields) {
        field.setAttribute("aria-invalid", "true");
        field.setAttribute("aria-describedby", content.id);
      }
      return fields.find((field) => field.checked) ?? fields[0];
    });
    const first = all("*", form).find((element) => toFocus.includes(element));
    first.closest("details")?.setAttribute("open", "");
    first.focus({ preventScroll: true });
    first.scrollIntoView({ block: "center" });
  }
  // The second press sends the form as it is then, with the stamp of the effect that was shown.
  function showEffect(form, innerHTML, submitter) {
    const box = refuse(form, { innerHTML, role: null });
    const confirm = box.querySelector("[data-confirm]");
    const cancel = () => {
      box.remove();
      (submitter ?? form.querySelector("button"))?.focus();
    };
    confirm.addEventListener("click", ({ detail }) => detail < 2 && form.requestSubmit(submitter));
    box.querySelector("[data-cancel]").addEventListener("click", cancel);
    form.addEventListener("input", () => box.remove(), { once: true }); // it no longer shows what the form says
    box.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault(); // still held from the first press
      if (event.key === "Escape") cancel();
    });
    confirm.focus();
  }
  function send(form, data, submitter = null) {
    if (isSending) return;
    if ([...data.values()].reduce((sum, part) => sum + (part.size ?? 0), 0) > given.mostBytes) {
      return refuse(form, { textContent: given.tooLarge });
    }
    isSending = true;
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", submitter?.getAttribute("formaction") ?? form.action);
    request.upload.onprogress = ({ loaded, total }) => show(given.sending, loaded, total);
    request.onloadend = () => {
      const { go, refused, slips, shown, confirm } = request.response ?? {};
      if (go === undefined) {
        isSending = false;
        status.hidden = true;
        if (slips?.length) return showSlips(form, slips);
        if (confirm) return showEffect(form, shown, submitter);
        const html = refused ?? shown;
        return refuse(form, html ? { innerHTML: html } : { textContent: given.gone });
      }
      if (go) location.assign(go);
      else location.reload();
    };
    request.send(data);
  }
  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form.method !== "post") return;
    event.preventDefault();
    send(form, new FormData(form, submitter), submitter);
  });
  // The second half of a double click must not confirm what the first has only just shown.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.form?.querySelector("[data-confirm]") && event.target.type === "submit") event.preventDefault();
  });
  document.querySelector("[data-dismiss]")?.addEventListener("click", ({ target }) => {
    fetch(target.dataset.dismiss, { method: "POST", body: new FormData(target.form), keepalive: true });
    document.getElementById("notice").remove();
  });
  all("[data-at-once]").forEach((form) => form.addEventListener("change", () => form.requestSubmit()));

  // After each change of a reading's menus, its games are shown anew. Only the last answer counts.
  let changes = 0;
  document.querySelector("[data-understand]")?.addEventListener("change", async ({ currentTarget: form }) => {
    const change = ++changes;
    const sent = fetch(form.dataset.understand, { method: "POST", body: new FormData(form) });
    const { shown, refused } = await sent.then((response) => response.json()).catch(() => ({}));
    if (change !== changes) return;
    if (!shown) return refuse(form, refused ? { innerHTML: refused } : { textContent: given.gone });
    const focused = document.activeElement.id;
    clearAnswers(form);
    document.getElementById("understood").innerHTML = shown;
    if (focused) document.getElementById(focused)?.focus();
  });

  async function filesIn(entry) {
    if (entry.isFile) return [[await new Promise((found, failed) => entry.file(found, failed)), entry.fullPath]];
    const reader = entry.createReader();
    const files = [];
    // A folder gives its entries a hundred at a time.
    for (let some; (some = await new Promise((found, failed) => reader.readEntries(found, failed))).length;) {
      files.push(...(await Promise.all(some.map(filesIn))).flat());
    }
    return files;
  }
  const drop = document.querySelector(".drop");
  function sendFiles(files) {
    const data = new FormData();
    files.forEach(([file, name]) => data.append("files", file, name));
    send(drop, data);
  }
  drop?.addEventListener("change", ({ target }) => {
    sendFiles([...target.files].map((file) => [file, file.webkitRelativePath || file.name]));
    target.value = "";
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, async (event) => {
      if (event.target.type === "file" || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the desk to show the file
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind !== "drop") return;
      if (!drop) return tell(given.noDrop);
      const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry ? filesIn(entry) : [[file, file.name]];
      });
      sendFiles((await Promise.all(dropped)).flat());
    });
  }

  // Also on coming back from Excel or another tab, where something may have changed.
  let waiting;
  async function watch() {
    clearTimeout(waiting);
    const now = await fetch(given.progress).then((response) => response.json()).catch(() => null);
    if (isSending) return;
    if (!now) {
      show(given.gone);
      bar.hidden = true;
    } else if (now.is_busy) {
      show(now.text, now.done, now.total);
      waiting = setTimeout(watch, 400);
    } else if ("busy" in given || now.stamp !== given.stamp) {
      if (!isTouched) return reload();
      show("");
      [bar.hidden, reloadLink.hidden] = [true, false];
    }
  }
  if ("busy" in given) watch();
  if (given.progress) addEventListener("focus", watch);

  all("mark").forEach((mark) => {
    const box = mark.closest(".scroll");
    box.scrollLeft = mark.getBoundingClientRect().right - box.getBoundingClientRect().right + 80;
  });
  document.addEventListener("click", ({ target }) => {
    if ("print" in target.dataset) print();
    if (target.dataset.copy) {
      navigator.clipboard.writeText(document.getElementById(target.dataset.copy).textContent).then(() => tell(given.copied));
    }
  });
})();
