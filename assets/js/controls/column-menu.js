// The menu that a column's heading opens for the owner. One panel serves all the columns. It closes as a
// change is sent, and holds nothing itself, so it always opens with what is in force.
{
  const GAP = 4; // pixels between a heading's button and the panel
  const MARGIN = 12; // pixels kept free at the sides of the window
  const ROLES = {
    variable: ["Variable", "takes part in the PCA"],
    label: ["Label", "names the samples"],
    group: ["Group", "colours the samples"],
    ignored: ["Ignored", "hidden from everyone but you"],
  };
  const { element } = pca;

  const panel = element("div", { id: "column-menu", className: "panel", popover: "auto", role: "dialog" });
  document.body.append(panel);
  let opened = null; // the `api` of the grid, the `colId` and the `opener` of the column whose menu this is

  function send(changes) {
    panel.hidePopover();
    pca.changeColumn(opened.colId, changes);
  }

  const hint = (text) => element("p", { className: "hint" }, text);
  const action = (label, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, label);

  // Return an option that is kept for each column, with this column's value replaced or, for null, removed.
  function optionWith(option, name, value) {
    const others = Object.entries(pca.aboutTable(opened.api)[option]).filter(([other]) => other !== name);
    return { [option]: Object.fromEntries(value === null ? others : [...others, [name, value]]) };
  }

  function roleButtons({ name, menu }) {
    const buttons = Object.entries(ROLES).map(([role, [label, meaning]]) => {
      const isInForce = role === menu.role;
      const disabled = role === "variable" && menu.isText;
      const choose = () => (isInForce ? panel.hidePopover() : send({ roles: { [name]: role } }));
      const button = action(label, choose, { disabled, ariaPressed: String(isInForce) });
      button.append(" ", element("small", {}, disabled ? "needs numbers" : meaning));
      return button;
    });
    return element("div", { className: "choices", role: "group", ariaLabel: "Role" }, ...buttons);
  }

  // Return the buttons of the repairs that apply to this column.
  function repairButtons(heading) {
    const { values, zeros, split, isSplit, score, isInScale } = heading.menu;
    const zerosLabel = zeros?.areZeros ? "Treat its gaps as missing again" : "Treat its gaps as zeros";
    function showScores() {
      opened = null; // The focus goes to the scores, and not back to the heading.
      panel.hidePopover();
      pca.showCard("scales");
    }
    const buttons = [
      values?.length && action("Keep only some rows…", () => show(heading, keepForm(heading))),
      zeros && action(zerosLabel, () => send(zeros.changes)),
      split && action("Split it at a character…", () => show(heading, splitForm(heading))),
      isSplit && action("Undo its split", () => send(optionWith("split", heading.name, null))),
      score && action("Score its answers", () => send(score)),
      isInScale && action("Show its scores", showScores),
    ].filter(Boolean);
    return buttons.length ? [element("div", { className: "choices" }, ...buttons)] : [];
  }

  // Return a form with these fields, a button with this label that calls `apply`, and one that cancels.
  function form(fields, label, apply) {
    function onsubmit(event) {
      event.preventDefault();
      apply();
    }
    const submit = element("button", { className: "primary" }, label);
    const buttons = element("div", { className: "row" }, submit, action("Cancel", () => panel.hidePopover()));
    return { submit, made: element("form", { className: "stack", onsubmit }, ...fields, buttons) };
  }

  function keepForm({ name, menu: { values } }) {
    const boxes = values.map(([, , checked]) => element("input", { type: "checkbox", checked }));
    const lines = values.map(([value, count], index) => {
      const text = value === "" ? element("em", {}, "missing") : element("span", {}, value);
      return element("label", {}, boxes[index], text, " ", element("small", {}, count));
    });
    const ticked = () => values.filter((_, index) => boxes[index].checked).map(([value]) => value);
    function tickAll(checked) {
      for (const box of boxes) box.checked = checked;
      update();
    }
    const title = "Keep the rows with";
    const top = element(
      "div",
      { className: "row" },
      element("span", { className: "spacer" }, title),
      action("All", () => tickAll(true), { className: "link" }),
      action("None", () => tickAll(false), { className: "link" }),
    );
    const list = element("div", { className: "values", role: "group", ariaLabel: title }, ...lines);
    const { made, submit } = form([top, list], "Keep these rows", () => {
      // With every value ticked there is no filter, so a second file keeps its other values too.
      send(optionWith("keep_values", name, ticked().length < values.length ? ticked() : null));
    });
    function update() {
      submit.disabled = !ticked().length;
    }
    made.addEventListener("change", update);
    return [made];
  }

  function splitForm({ name, menu: { split } }) {
    const box = element("input", { id: "split-at", value: split.separator, maxLength: 1, autocomplete: "off" });
    const label = element("label", { htmlFor: box.id }, "Split at");
    const preview = element("p", { role: "status" });
    const fields = [element("div", { className: "field entry" }, label, box), preview];
    const { made, submit } = form(fields, "Split", () => send(optionWith("split", name, box.value)));
    function update() {
      const parts = box.value ? split.example.split(box.value).map((part) => `“${part.trim()}”`) : [];
      label.textContent = box.value === " " ? "Split at (a space)" : "Split at";
      submit.disabled = !box.value;
      preview.textContent =
        parts.length > 1 ? `“${split.example}” becomes ${parts.join(", ")}.` : `“${split.example}” stays whole.`;
    }
    box.addEventListener("input", update);
    box.addEventListener("focus", () => box.select());
    update();
    return [made];
  }

  function focusFirst() {
    const first = panel.querySelector("input, [aria-pressed=true]") ?? panel.querySelector("button:enabled");
    first.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }

  function show({ name }, parts) {
    panel.ariaLabel = name;
    const effect = hint("A change reads the file again and gives a new link. Links that you have sent stay as they are.");
    panel.replaceChildren(element("h2", {}, name), ...parts, effect);
    if (panel.matches(":popover-open")) focusFirst();
  }

  // Put the panel under its button, inside the window. It scrolls with the page.
  function place() {
    const anchor = opened.opener.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - MARGIN - Number.parseFloat(getComputedStyle(panel).width);
    panel.style.left = `${scrollX + Math.max(Math.min(anchor.left, furthest), MARGIN)}px`;
    panel.style.top = `${scrollY + anchor.bottom + GAP}px`;
  }

  // Fill the panel for the heading whose button was pressed. The browser then opens it, or closes it again.
  pca.openColumnMenu = (event, heading, api, colId) => {
    const isForAnother = panel.matches(":popover-open") && opened?.colId !== colId;
    if (isForAnother || pca.isTableOutOfDate()) event.preventDefault();
    if (pca.isTableOutOfDate()) return;
    opened = { api, colId, opener: event.currentTarget };
    place();
    show(heading, [roleButtons(heading), ...repairButtons(heading)]);
  };

  // Move the panel with its heading, and close it once that has left the grid.
  pca.followColumnMenu = () => {
    if (!opened || !panel.matches(":popover-open")) return;
    if (opened.opener.isConnected) place();
    else panel.hidePopover();
  };

  panel.addEventListener("toggle", ({ newState }) => {
    if (newState === "open") {
      focusFirst();
      return;
    }
    // If a click on another control closed the panel, that control keeps the focus.
    const isFocusFree = document.activeElement.matches("body, #column-menu *, .heading button");
    if (!opened || !isFocusFree || opened.api.isDestroyed()) return;
    // The browser may have gone back to the heading's button, where the grid's keys do not work.
    document.activeElement.blur();
    opened.api.setFocusedHeader(opened.colId);
  });

  // The arrow keys go round the buttons, as in any menu.
  panel.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = [...panel.querySelectorAll(".choices button:enabled")];
    if (!step || !buttons.includes(event.target)) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  });
}
