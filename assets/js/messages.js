// The progress bar and the error message, which lie over the page and leave it as it is.
{
  const working = new Map();

  // `state` is {doing, fraction}, or null when that source of work has finished.
  pca.progress = (source, state) => {
    state ? working.set(source, state) : working.delete(source);
    const shown = [...working.values()].at(-1);
    $("#progress").hidden = !shown;
    if (!shown) return;
    $("#progress span").textContent = `${shown.doing}…`;
    const bar = $("#progress progress");
    shown.fraction == null ? bar.removeAttribute("value") : (bar.value = shown.fraction);
  };

  pca.alert = (text, link) => {
    $("#alert").hidden = !text;
    $("#alert p").textContent = text ?? "";
    Object.assign($("#alert a"), { hidden: !link, href: link?.href ?? "", textContent: link?.text ?? "" });
  };

  pca.gridStatus = (status) => {
    if (!status) return;
    const { grid, alert, pending, request } = status;
    if (alert) return pca.alert(alert);
    pca.progress(status, pending);
    setTimeout(() => {
      const isShown = $(`#${grid.grid}-grid > [id*="${grid.version}"]`);
      if (isShown) setProps(grid, { getRowsRequest: { ...request, at: Date.now() } });
      setTimeout(() => pca.progress(status, null), 1000); // by then the next answer is due
    }, 500);
  };

  pca.UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";
  $("#alert button").addEventListener("click", () => pca.alert(null));
}
