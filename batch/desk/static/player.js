// A player's page: the fields that depend on a menu, and suggestions for a join.
(() => {
  "use strict";
  // A field that is disabled is not sent, so a change and a new rating cannot both be.
  const form = document.querySelector("[data-switches]");
  function showChosen() {
    for (const part of form.querySelectorAll("[data-if]")) {
      part.hidden = part.disabled = form.elements[part.dataset.if].value !== part.dataset.is;
    }
  }
  form.addEventListener("change", showChosen);
  addEventListener("pageshow", showChosen); // the browser may have put back an earlier choice

  const search = document.querySelector("[data-suggest]");
  const suggested = document.getElementById("suggested");
  let isAsking = false;
  // One request at a time, since a large list takes longer to search than a letter to type.
  async function suggest() {
    if (isAsking) return;
    const sought = search.value;
    if (!sought.trim()) return suggested.replaceChildren();
    isAsking = true;
    const address = `${search.dataset.suggest}&${new URLSearchParams({ q: sought })}`;
    const html = await fetch(address).then((response) => (response.ok ? response.text() : null)).catch(() => null);
    isAsking = false;
    if (sought !== search.value) return suggest();
    if (html) suggested.innerHTML = html;
    else suggested.textContent = document.body.dataset.gone;
  }
  search.addEventListener("input", suggest);
  search.closest("details").addEventListener("keydown", (event) => {
    const stops = [search, ...suggested.querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    if (at < 0) return;
    if (event.key === "ArrowDown" || (event.key === "Enter" && at === 0)) stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Escape" && at > 0) search.focus();
    else return;
    event.preventDefault();
  });
})();
