// Runs in the log-in's context only, and tells Python what is typed into each password field.
(() => {
  /** @type {WeakMap<EventTarget, string>} */
  const ids = new WeakMap();
  addEventListener(
    "input",
    (event) => {
      const field = event.composedPath()[0];
      if (!(field instanceof HTMLInputElement)) return;
      // A field whose "show password" is on has the type text.
      if (field.type !== "password" && !/password/i.test(`${field.autocomplete} ${field.name}`)) return;
      if (!ids.has(field)) ids.set(field, String(Math.random()));
      Reflect.get(window, "__chatproofPasswordTyped")(ids.get(field), field.value);
    },
    true,
  );
})();
