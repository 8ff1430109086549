// A column's heading in the Data tab's table: its name, its role, and a summary of its values.
// layouts/tabs/data_headings.py says what each one shows.
{
  const { createElement } = React;
  const LOWEST_BAR = 8; // percent of the highest, so that a lone outlier is seen

  const box = (className, ...children) => createElement("div", { className }, ...children);

  function histogram(bins) {
    const highest = Math.max(...bins, 1);
    const bar = (count) =>
      createElement("i", { style: { height: `${count && Math.max((100 * count) / highest, LOWEST_BAR)}%` } });
    return createElement("div", { className: "bars", role: "img", "aria-label": "Histogram" }, ...bins.map(bar));
  }

  function level([name, count, share]) {
    const attributes = { className: "level", title: name, style: { "--share": `${100 * share}%` } };
    return createElement("div", attributes, createElement("span", null, name), createElement("span", null, count));
  }

  // The grid's arrow keys reach the heading, where Enter presses this button. So it is no stop for Tab.
  function menuButton(heading, api, column) {
    const attributes = {
      type: "button",
      className: "role",
      tabIndex: -1,
      popovertarget: "column-menu",
      "aria-haspopup": "dialog",
      "aria-label": `${heading.name}: ${heading.role}`,
      onClick: (event) => pca.openColumnMenu(event, heading, api, column.getColId()),
    };
    return createElement("button", attributes, heading.role);
  }

  function ColumnHeading({ heading: sent, api, column }) {
    const heading = JSON.parse(sent);
    const { name, title, role, menu, bins, levels = [], extent, missing, hasGaps } = heading;
    return box(
      role === "ignored" ? "heading ignored" : "heading",
      createElement("div", { className: "name", title: name }, title),
      menu ? menuButton(heading, api, column) : box("role", role),
      bins ? histogram(bins) : box("levels", ...levels.map(level)),
      createElement("div", { className: "extent", title: extent }, extent),
      box(hasGaps ? "missing some" : "missing", missing),
    );
  }

  window.dashAgGridComponentFunctions = { ColumnHeading };

  function onKey(event) {
    if (!["Enter", " "].includes(event.key) || !event.target.matches?.("#table-grid .ag-header-cell")) return;
    event.preventDefault();
    event.target.querySelector("button")?.click();
  }
  document.addEventListener("keydown", onKey, true);
}
