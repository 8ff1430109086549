// Gives effect to the data attributes that layouts/controls.py describes.
{
  pca.commands = {};

  // "*" and an emptied text field both mean "the default".
  function valueOf(field) {
    if (field.type === "checkbox") return field.checked;
    if (field.tagName === "SELECT") return field.value === "*" ? null : field.value;
    return field.value.trim() || null;
  }

  function readingOption(name, value) {
    return name === "missing_codes" ? (value ?? "").split(";").map((code) => code.trim()).filter(Boolean) : value;
  }

  document.addEventListener("change", ({ target }) => {
    const holder = target.closest("[data-setting], [data-reading], [data-edit], [data-ticks], [data-rename], [data-preference]");
    if (!holder) return;
    const { setting, reading, edit, ticks, rename, preference } = holder.dataset;
    let value = valueOf(target);
    if (setting === "span" && value) value = value.replace(/\s/g, "").replace(/[–:]|\.\./, "-");
    if (setting === "x" || setting === "y") {
      const other = setting === "x" ? "y" : "x";
      const taken = $(`#setting-${other}`)?.value;
      pca.change({ [other]: taken === value ? holder.dataset.value : (taken ?? null), [setting]: value });
    } else if (setting) pca.change({ [setting]: value });
    else if (reading) pca.reread({ [reading]: readingOption(reading, value) });
    else if (edit) pca.edit(edit, value ?? "");
    else if (ticks) pca.edit(JSON.parse(ticks)[value ? 0 : 1], [+target.value]);
    else if (rename) pca.rename(value);
    else if (preference) pca.storage.set(`pca-${preference}`, target.value);
  });

  document.addEventListener("click", (event) => {
    for (const open of document.querySelectorAll("details.popover[open]")) {
      // The reading stays open while k is moved, since it follows k.
      const stays = open.id === "reading" && event.target.closest(".slider, .chart");
      if (!event.composedPath().includes(open) && !stays) open.open = false;
    }
    const link = event.target.closest("a[data-page]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      return pca.go(link.href);
    }
    const button = event.target.closest("button");
    if (!button) return;
    const { set, edit, value, command } = button.dataset;
    if (command) pca.commands[command](button.dataset);
    else if (set) pca.change(JSON.parse(set));
    else if (edit) pca.edit(edit, JSON.parse(value ?? "null"));
  });

  document.addEventListener("keydown", ({ key }) => {
    const open = key === "Escape" && $("details.popover[open]");
    if (!open) return;
    open.open = false;
    open.querySelector("summary").focus();
  });

  // Menus are filled here. After a refused change the same menu comes back, and must lose the user's choice.
  const filledWith = new WeakMap();
  pca.fillMenus = (reset = false) => {
    for (const menu of document.querySelectorAll("select[data-options]")) {
      const { options, preference, value } = menu.dataset;
      const old = filledWith.get(menu);
      filledWith.set(menu, { options, value });
      if (old?.options !== options) menu.replaceChildren(...JSON.parse(options).map(([key, title]) => new Option(title, key)));
      else if (old.value === value && !reset) continue;
      menu.value = preference ? (pca.storage.get(`pca-${preference}`) ?? value) : value;
    }
  };
  pca.afterRender(pca.fillMenus);

  async function suggestNames({ target }) {
    const holder = target.closest?.("[data-names]");
    if (!holder) return;
    const typed = target.value;
    const reply = await fetch(`${pca.prefix}/api/datasets/${pca.datasetId()}/names?find=${encodeURIComponent(typed)}`);
    if (!reply.ok || typed !== target.value) return;
    const { names } = await reply.json();
    holder.querySelector("datalist").replaceChildren(...names.map((value) => pca.element("option", { value })));
  }
  document.addEventListener("input", suggestNames);
  document.addEventListener("focusin", suggestNames);

  function tickedColumns() {
    const ticked = dash_ag_grid.getApi(JSON.parse($("#columns-grid > [id]").id)).getSelectedRows().map((row) => row.c1);
    if (ticked.length || pca.setting("find") || pca.setting("span")) return ticked;
    pca.alert("Tick some columns first, or find them by name or range.");
  }
  pca.commands["pick-columns"] = ({ edit }) => {
    const ticked = tickedColumns();
    if (ticked) pca.edit(edit, ticked);
  };
  pca.commands["set-role"] = ({ role }) => {
    const ticked = tickedColumns();
    if (ticked) pca.reread({ role, ticked });
  };

  pca.afterRender(() => {
    // Dash dresses checkboxes as the options of a list box, which hides them from screen readers.
    for (const part of document.querySelectorAll(".dash-checklist, .dash-checklist label")) {
      for (const name of ["role", "aria-selected"]) part.removeAttribute(name);
    }
    // Its slider takes no label of its own.
    for (const part of document.querySelectorAll(".slider [role=slider], .slider input")) {
      part.setAttribute("aria-label", part.closest(".slider").dataset.label);
    }
  });
}
