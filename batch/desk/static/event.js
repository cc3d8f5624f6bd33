// An event's page: the arrow keys move among its cells, and each cell opens the one form that corrects it.
(() => {
  "use strict";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const dialog = document.getElementById("cell-form");
  const buttons = all(".results button");
  const lines = new Map(all("#players tbody tr").map((line) => [line.dataset.seat, line]));
  const nameIn = (line) => line?.querySelector(".name span").textContent ?? "?";
  const OTHER_SIDE = { win: "loss", loss: "win", draw: "draw", "forfeit win": "forfeit loss", "forfeit loss": "forfeit win" };

  // Tab stops once in each table, or it would take thousands of steps to pass one.
  function moveTo(button) {
    button.closest("table").querySelector("button[tabindex='0']").tabIndex = -1;
    button.tabIndex = 0;
    button.focus();
  }
  all(".results :is(a, button)").forEach((one) => { one.tabIndex = -1; });
  for (const table of all(".results")) {
    const first = table.querySelector("button.faulty") ?? table.querySelector("button");
    if (first) first.tabIndex = 0;
    table.addEventListener("keydown", (event) => {
      const next = event.altKey ? null : neighbour(event.target, event.key);
      if (next === null) return;
      event.preventDefault();
      if (next?.href) next.focus();
      else if (next) moveTo(next);
    });
    table.addEventListener("click", ({ target }) => target.closest("button") && open(target.closest("button")));
  }

  // Gives undefined at the table's edge, and null for a key that does not move.
  function neighbour(from, key) {
    const [cell, row] = [from.closest("td"), from.closest("tr")];
    const inRow = all("a, button", row);
    const at = inRow.indexOf(from);
    const sideways = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: inRow.length - 1 }[key];
    if (sideways !== undefined) return inRow[sideways];
    const step = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[key];
    if (!step) return null;
    for (let other = row[step]; other; other = other[step]) {
      const next = other.cells[cell.cellIndex].querySelector(from.localName);
      if (next) return next;
    }
  }

  function open(button) {
    moveTo(button);
    // Saving loads the page again, and the officer goes on from the same cell.
    history.replaceState(history.state, "", `#cell-${buttons.indexOf(button)}`);
    const kind = button.name || "result";
    const form = document.getElementById(`correct-${kind}`).content.firstElementChild.cloneNode(true);
    const [seat, otherSeat, round] = button.name ? [button.closest("tr").dataset.seat] : button.value.split(",");
    const [line, other] = [lines.get(seat), lines.get(otherSeat)];
    const field = (key) => form.elements[`0.${key}`];
    form.querySelector("h2").textContent = button.name ? nameIn(line) : `${nameIn(line)} – ${nameIn(other)}`;
    form.querySelector("[data-note]").textContent = button.title;
    field("player").value = line.dataset.who;
    if (kind === "name") field("name").value = nameIn(line);
    if (kind === "rating") field("rating").value = button.textContent.replace(/\D/g, "");
    if (kind === "result") fillInGame(form, button, line, other, Number(round));
    form.addEventListener("formdata", ({ formData }) => aim(formData, button, kind, seat));
    form.querySelector("[data-close]").addEventListener("click", () => dialog.close());
    dialog.replaceChildren(form);
    dialog.showModal();
    const first = form.querySelector("[type=radio]") ?? field(button.name ? kind : "opponent");
    first.focus();
    if (button.name) first.select();
  }

  function fillInGame(form, button, line, other, round) {
    const drop = (selector) => all(selector, form).forEach((one) => one.remove());
    const [isFaulty, isOneOfSeveral] = [button.matches(".faulty"), "several" in button.dataset && !button.matches(".faulty")];
    form.querySelector("[data-name]").textContent = nameIn(line);
    form.elements["0.player"].readOnly = true;
    Object.assign(form.elements["0.round"], { value: round || "", readOnly: true });
    // A faulty cell may name the wrong opponent.
    Object.assign(form.elements["0.opponent"], { value: other?.dataset.who ?? "", readOnly: !isFaulty });
    drop(isOneOfSeveral ? "[data-outcome]" : "[data-if-several]");
    if (round) drop("[data-if-no-round]");
    // Leaving a game out does not cure its fault.
    if (isFaulty || button.matches(".left-out")) drop("[data-leave-out]");
  }

  // Says which decision the form is: games left out, a new correction, or a change to the one that the cell has.
  function aim(data, button, kind, seat) {
    const ruling = document.getElementById(`ruling-${button.dataset.ruling}`);
    if (kind === "result" && data.get("0.result") === "") {
      data.set("row.0", JSON.stringify(["Games left out", null]));
      data.delete("0.result");
    } else if (ruling && data.has(`0.${kind}`)) {
      data.set("row.0", ruling.elements["row.0"].value);
      ["event", "date", "player", "round", "opponent"].forEach((key) => data.delete(`0.${key}`));
      if (kind === "result" && ruling.dataset.seat !== seat) data.set("0.result", OTHER_SIDE[data.get("0.result")]);
    }
  }

  const last = buttons[location.hash.replace("#cell-", "")];
  if (last) moveTo(last);
})();
