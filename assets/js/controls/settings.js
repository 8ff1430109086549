// From a control's value to a change of the address: the functions of callbacks/settings.py.
{
  // A toggle's value is a list. "*" and an emptied text field mean the default; in a menu, "" is a value.
  pca.controlValue = (value, id) => {
    if (Array.isArray(value)) return value.length > 0;
    const isTyped = dash_component_api.getLayout(id)?.type !== "Dropdown";
    return isTyped ? value?.trim() || null : value === "*" ? null : value;
  };

  const positions = (numbers) => numbers.toSorted((a, b) => a - b).join(",");

  pca.setSetting = (sent, id) => {
    const value = pca.controlValue(sent, id);
    pca.change({ [id.name]: id.name === "span" && value ? value.replace(/\s/g, "").replace(/[–:]|\.\./, "-") : value });
  };
  pca.setSeveral = (chosen, { name }) => pca.change({ [name]: chosen });
  pca.setChanges = (changes) => void (changes && pca.change(JSON.parse(changes)));
  pca.setView = (_clicks, changes) => pca.change(JSON.parse(changes));
  pca.setFlips = (flipped, { name }) => pca.change({ [name]: positions(flipped) });

  // Entries such as "2:Size" or "e69f00:north", of which one is replaced.
  const others = (setting, isReplaced) => pca.view().getAll(setting).filter((entry) => !isReplaced(entry));
  pca.setName = (typed, { type, name }) => {
    const setting = type === "cluster-name" ? "cluster_names" : "names";
    const entry = typed?.trim() ? [`${name}:${typed.trim().replace(/\s+/g, " ")}`] : [];
    pca.change({ [setting]: [...others(setting, (one) => one.startsWith(`${name}:`)), ...entry].sort() });
  };

  // dcc.Input would report every colour on the way, and fails if it is asked to wait for the last.
  function coloured(event) {
    const { type, name, value } = event.target;
    if (type !== "color") return;
    event.stopPropagation();
    if (event.type !== "change") return;
    pca.change({ colours: [...others("colours", (one) => one.slice(7) === name), `${value.slice(1)}:${name}`].slice(-48) });
  }
  for (const type of ["input", "change"]) document.addEventListener(type, coloured, true);

  // The charts follow a drag; the address gets the value once the slider is let go.
  pca.slide = (dragged, value, name, ...more) => {
    const isSet = dash_clientside.callback_context.triggered.some(({ prop_id }) => prop_id === `${name}.value`);
    if (!Number.isInteger(isSet ? value : dragged)) return;
    ({ k: pca.followK, angle: pca.turnAxis })[name](isSet ? value : dragged, ...more);
    if (!isSet) return;
    const needsServer = name === "k" && pca.dependsOnK();
    if (String(value) !== pca.view().get(name)) (needsServer ? pca.change : pca.record)({ [name]: value });
    pca.interpretAgain();
  };

  // Dash's slider takes no label, and its checkboxes pose as options of a list, unseen by screen readers.
  pca.labelControls = () => {
    for (const part of document.querySelectorAll(".slider [role=slider], .slider input")) part.ariaLabel = part.closest(".slider").ariaLabel;
    for (const part of document.querySelectorAll(".dash-checklist, .dash-checklist label")) part.role = part.ariaSelected = null;
  };

  // Nor does a dropdown name what it opens, which takes the focus at once.
  document.addEventListener("focusin", ({ target }) => {
    const menu = target.closest(".dash-dropdown-content");
    for (const part of menu ? [menu, ...menu.querySelectorAll("[role=listbox]")] : []) part.ariaLabel = menu.closest(".field").ariaLabel;
  });

  // A dropdown gives the focus to a button that is no tab stop. From the last of those in a <details>, Chromium's
  // Tab goes round to the first, so the button is a stop for as long as it has the focus.
  for (const [type, tabIndex] of [["focusin", 0], ["focusout", -1]]) {
    document.addEventListener(type, ({ target }) => {
      if (target.matches("button.dash-dropdown")) target.tabIndex = tabIndex;
    });
  }

  // Left to itself, a slider's box takes a number out of range, or none, and the charts keep another. While a
  // change is on its way the slider also writes its old value into the box, so the box is read only as it is typed.
  let waiting = null; // a number that was typed and is not yet set
  function typed(event) {
    const box = event.target;
    if (!box.matches?.(".slider input[type=number]")) return;
    event.stopPropagation();
    const { id } = box.closest("[id]");
    if (event.type === "input") waiting = box.value ? Math.min(Math.max(Math.round(box.value), +box.min), +box.max) : null;
    // On the way to 10, a 1 would be fitted and drop the other components' names. Such a k waits for Enter.
    if (event.type === "input" && id === "k" && pca.dependsOnK() && 10 * waiting <= +box.max) return;
    if (waiting !== null) {
      box.value = waiting;
      setProps(id, { value: waiting });
      waiting = null;
    } else if (event.type === "focusout" && !box.value) box.value = dash_component_api.getLayout(id).props.value;
  }
  for (const type of ["input", "change", "focusout"]) document.addEventListener(type, typed, true);
}
