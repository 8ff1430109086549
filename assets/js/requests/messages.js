// The dimming, the progress bar and the error message, which lie over the page and leave it as it is.
{
  const working = new Map();
  const reasons = new Set();

  // The charts are dimmed for as long as there is any reason.
  pca.isBusy = (reason) => reasons.has(reason);
  pca.busy = (reason, isBusy) => {
    isBusy ? reasons.add(reason) : reasons.delete(reason);
    document.body.classList.toggle("busy", reasons.size > 0);
  };

  // Leaving a text field changes the view, so the button that was pressed to leave it must wait for the new page.
  // It resolves to false if the user has gone to another dataset meanwhile.
  pca.pageInForce = async () => {
    const dataset = pca.datasetId();
    while (reasons.has("page") || reasons.has("edit")) await new Promise((resolve) => setTimeout(resolve, 50));
    return dataset === pca.datasetId();
  };

  // Dash runs a control's callback a few tasks after its event. Scripts that wait on `busy` need it at once.
  function expectCallback({ key = "Enter", target }) {
    if (key !== "Enter" || !target.closest("#frame :is(button, a, label, input):not(.slider *), dialog .primary")) return;
    pca.busy("event", true);
    setTimeout(() => setTimeout(() => pca.busy("event", false), 50), 50);
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, expectCallback, true);

  // `state` is {doing, fraction, cancel}, or null when that source of work has finished. Work that nothing
  // waits for has no `cancel`, and stops when its tab is left.
  pca.progress = (source, state) => {
    state ? working.set(source, state) : working.delete(source);
    const shown = [...working.values()].at(-1);
    $("#progress").hidden = !shown;
    if (!shown) return;
    $("#progress span").textContent = `${shown.doing}…`;
    Object.assign($("#progress button"), { hidden: !shown.cancel, onclick: shown.cancel });
    const bar = $("#progress progress");
    if (shown.fraction == null) bar.removeAttribute("value");
    else bar.value = shown.fraction;
  };

  // `offers` has a function for each button's label.
  pca.alert = (text, link, offers = {}) => {
    $("#alert").hidden = !text;
    $("#alert p").textContent = text ?? "";
    const onclick = (event) => {
      event.preventDefault();
      pca.go(link.address);
    };
    Object.assign($("#alert a"), { hidden: !link, href: pca.prefix + link?.address, textContent: link?.text, onclick });
    const button = ([textContent, onclick]) => Object.assign(document.createElement("button"), { className: "primary", textContent, onclick });
    $("#offers").replaceChildren(...Object.entries(offers).map(button));
  };

  pca.gridStatus = (status) => {
    const { grid, alert, pending, request } = status;
    if (alert) return pca.alert(alert);
    pca.progress(status, pending);
    setTimeout(() => {
      const isShown = $(`#${grid.name}-grid > [id*="${grid.version}"]`);
      if (isShown) setProps(grid, { getRowsRequest: { ...request, at: Date.now() } });
      setTimeout(() => pca.progress(status, null), 1000); // by then the next answer is due
    }, 500);
  };

  pca.UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";
  $("#alert > button").addEventListener("click", () => pca.alert(null));
}
