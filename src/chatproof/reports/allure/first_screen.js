// Shows the verdict on the report's first page only. A reader who comes back to the list of tests finds it in place.
{
  const verdict = /** @type {HTMLElement} */ (document.getElementById("verdict"));
  let scrolled = 0;
  const update = () => {
    const isElsewhere = !/^#?\/?$/.test(location.hash);
    if (isElsewhere === verdict.hidden) return;
    if (isElsewhere) scrolled = scrollY;
    verdict.hidden = isElsewhere;
    scrollTo(0, isElsewhere ? 0 : scrolled);
  };
  // Allure keeps the open page in the address, and may change that without an event.
  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const change = history[name].bind(history);
    history[name] = (...given) => {
      change(...given);
      update();
    };
  }
  addEventListener("hashchange", update);
  verdict.querySelector("button")?.addEventListener("click", () => scrollTo(0, verdict.offsetHeight));
  update();
}
