// "Try again" under a refusal sends its form as it was sent before: a draft must not turn into publishing.
(() => {
  "use strict";
  const submitters = new WeakMap();
  document.addEventListener("submit", ({ target, submitter }) => submitters.set(target, submitter), true);
  document.addEventListener("click", ({ target }) => {
    const form = target.closest("[data-again]")?.closest("form");
    if (!form) return;
    // Dropped files are not kept in the form, so they are chosen again.
    if (form.matches(".drop")) return form.querySelector("[type=file]").click();
    const submitter = submitters.get(form);
    form.requestSubmit(submitter?.form === form ? submitter : undefined);
  });
})();
