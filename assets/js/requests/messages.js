// The dimming of the charts, the progress bar and the error message. They lie over the page, and leave
// it as it is.
{
  const reasons = new Set(); // why the page is busy
  const working = new Map(); // the progress of each piece of work that is under way

  pca.UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";

  pca.isBusy = (reason) => reasons.has(reason);

  // Add or remove a reason for being busy. The charts are dimmed for as long as there is any.
  pca.busy = (reason, isBusy) => {
    if (isBusy) reasons.add(reason);
    else reasons.delete(reason);
    document.body.classList.toggle("busy", reasons.size > 0);
  };

  // Wait until the page shows the latest change. Leaving a text field changes the view, so the button that
  // was pressed to leave it must wait. Resolves to false if the user has gone to another dataset meanwhile.
  pca.pageInForce = async () => {
    const dataset = pca.datasetId();
    while (reasons.has("page") || reasons.has("edit")) await pca.pause(50);
    return dataset === pca.datasetId();
  };

  const HAS_CALLBACK = "#frame :is(button, a, label, input):not(.slider *, .opener), dialog .primary";

  // Mark the page busy as soon as a control is used. Dash runs the control's callback only a few tasks
  // later, and until then the page would pass for settled with scripts that wait on the class `busy`.
  function expectCallback({ key = "Enter", target }) {
    if (key !== "Enter" || !target.closest(HAS_CALLBACK)) return;
    pca.busy("event", true);
    setTimeout(() => setTimeout(() => pca.busy("event", false), 50), 50);
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, expectCallback, true);

  // Set the progress of a piece of work, which any value may name. The bar shows the work that began last.
  // `state` is {doing, fraction, cancel}, or null once the work has finished. Work that nothing waits for
  // has no `cancel`, and stops when its tab is left.
  pca.progress = (work, state) => {
    if (state) working.set(work, state);
    else working.delete(work);
    const shown = [...working.values()].at(-1);
    $("#progress").hidden = !shown;
    if (!shown) return;
    $("#progress span").textContent = `${shown.doing}…`;
    Object.assign($("#progress button"), { hidden: !shown.cancel, onclick: shown.cancel });
    const bar = $("#progress progress");
    if (shown.fraction == null) bar.removeAttribute("value");
    else bar.value = shown.fraction;
  };

  // Show an error message, or hide it if `text` is null. `link` has an `address` and a `text`, and `offers`
  // has a function for each button's label.
  pca.alert = (text, link, offers = {}) => {
    $("#alert").hidden = !text;
    $("#alert p").textContent = text ?? "";
    const anchor = $("#alert a");
    anchor.hidden = !link;
    anchor.textContent = link?.text;
    if (link) anchor.href = pca.prefix + link.address;
    anchor.onclick = (event) => {
      event.preventDefault();
      pca.go(link.address);
    };
    const buttons = Object.entries(offers).map(([label, onclick]) =>
      pca.element("button", { className: "primary", onclick }, label),
    );
    $("#offers").replaceChildren(...buttons);
  };
  $("#alert > button").addEventListener("click", () => pca.alert(null));

  // Bring the messages in front of a popover that has just opened. No z-index reaches above a popover,
  // but a popover that is opened later does.
  pca.raiseMessages = () => {
    if ($("dialog[open]")) return;
    $("#messages").togglePopover(false);
    $("#messages").showPopover();
  };

  // Say why a grid got no rows (see callbacks/grids.py). If the server is still computing them, ask again.
  pca.gridStatus = (status) => {
    const { grid, alert, pending, request } = status;
    if (alert) {
      pca.dash.failRequestsForRows();
      pca.alert(alert);
      return;
    }
    pca.progress(status, pending);
    setTimeout(() => {
      const isShown = $(`#${grid.name}-grid > [id*="${grid.version}"]`);
      if (isShown) setProps(grid, { getRowsRequest: { ...request, at: Date.now() } });
      // The next answer is due within a second, and brings its own progress.
      setTimeout(() => pca.progress(status, null), 1000);
    }, 500);
  };
}
