// Asks the server for the page that the address names, and deals with its answer or its failure.
{
  const PROGRESS_AFTER_MS = 1500;
  const NO_ANSWER_MS = 60000;
  const ASK_AGAIN_MS = 150; // while the server is still computing
  const FAILURES = {
    400: "That request was not understood. Reload the page and try again.",
    500: "Something went wrong on the server. Its log has the details.",
    507: "The server ran out of memory. Try again later or with fewer samples or variables, or tell its operator.",
  };

  pca.page = {
    serial: 0, // the number of the latest request; answers to earlier ones are ignored
    isEdit: false, // whether a control led to the address, and not Back or a link
  };
  let drawn = null; // the `address` and `regions` of the last whole page, to go back to if a request fails
  let hasView = false; // whether that page shows a dataset
  let timers = [];

  // Return what every request to a callback says: the address, the owner's token and the request's number.
  pca.request = () => ({
    path: pca.path(),
    query: pca.query(),
    token: pca.tokenOf(pca.datasetId()),
    serial: pca.page.serial,
  });

  const isAddressAsAsked = () => pca.address.here() === pca.address.asked();

  // Return true if an answer is to the latest request, and the address has not moved on since.
  pca.isCurrent = (answer) => answer.serial === pca.page.serial && isAddressAsAsked();

  function stopTimers() {
    for (const timer of timers) clearTimeout(timer);
  }

  function showWorking() {
    if ($("#progress").hidden) pca.progress("page", { doing: "Working", cancel });
  }

  // Return the fields that `PageRequest`, in callbacks/page.py, adds to a request.
  function pageFields(path) {
    const before = hasView ? pca.address.split(drawn.address) : null;
    return {
      last: before?.path === path ? before.query : null,
      dropped: history.state?.dropped ?? [],
      is_edit: pca.page.isEdit,
      uploads: path === "/" ? pca.earlierUploads() : [],
      decimal: pca.storage.get("pca-decimal") ?? "",
      is_reading_new: !pca.isReadingAccepted(pca.datasetId()),
      warm: !!window.Plotly,
    };
  }

  // Ask the server to draw the page for the current address. Its answer comes to `pca.pageDrawn`.
  pca.redraw = () => {
    pca.address.endBurst();
    pca.page.serial += 1;
    pca.busy("page", true);
    pca.progress("late", null);
    stopTimers();
    timers = [
      setTimeout(showWorking, PROGRESS_AFTER_MS),
      setTimeout(() => pca.failed(pca.UNREACHABLE, true), NO_ANSWER_MS),
    ];
    pca.noteFocus();
    pca.noteGrids();
    pca.holdListHeight(drawn && pca.address.split(drawn.address).path);
    const request = pca.request();
    const data = { ...request, ...pageFields(request.path) };
    setProps("address", { data: request });
    setProps("page-request", { data });
  };

  // Act on the status that comes with each page (see `Page` in layouts/page/frame.py).
  pca.pageDrawn = (status) => {
    if (!pca.isCurrent(status)) {
      // A page that was given up on has come after all, and has replaced the right one.
      if (!pca.isBusy("page") && isAddressAsAsked()) pca.redraw();
      return;
    }
    stopTimers();
    const asked = pca.address.asked();
    const address = status.path ? pca.address.join(status.path, status.query) : asked;
    if (status.stored) pca.noteStoredSettings(status.query, status.stored);
    if (address !== asked) pca.address.replace(address);
    const wasShortLink = asked.startsWith("/f/") && !!status.path;
    if (wasShortLink && pca.tokenOf(pca.datasetId())) {
      // A short link does not name its dataset, so the request went without the owner's token.
      pca.redraw();
      return;
    }
    showStatus(status);
    if (status.pending) {
      setTimeout(() => {
        if (pca.isCurrent(status)) pca.redraw();
      }, ASK_AGAIN_MS);
    } else {
      finishPage(status);
    }
  };

  // Take over the dataset's name, and show the progress and any alert with its buttons.
  function showStatus(status) {
    if (status.name) pca.rememberName(pca.datasetId(), status.name);
    if (status.gone) pca.forget(pca.datasetId());
    document.title = status.name ? `${status.name} · PCA Dashboard` : "PCA Dashboard";
    pca.progress("page", status.pending ? { ...status.pending, cancel } : null);
    if (!status.alert) return;
    const offers = {};
    for (const [label, changes] of Object.entries(status.offers ?? {})) {
      offers[label] = () => pca.change(changes);
    }
    pca.alert(status.alert, null, offers);
  }

  // Bring the browser's own state into line with a page that is complete.
  function finishPage(status) {
    pca.notePrivateSearch(status.private_search);
    if (status.dropped?.length || history.state?.dropped?.length) {
      history.replaceState({ ...history.state, dropped: status.dropped }, "");
    }
    document.body.classList.toggle("grey", pca.view().get("grey") === "1");
    pca.showK(+pca.view().get("k"));
    pca.askLateParts(status);
    // These wait until React has put the new page into the document.
    setTimeout(pca.dash.labelControls);
    setTimeout(pca.updateGrids);
    setTimeout(pca.markFinding);
    setTimeout(pca.restoreFocus);
    hasView = !!status.path;
    pca.keepPage(true);
    pca.rememberView();
    pca.busy("page", false);
  }

  // Keep the page as the one to go back to. While there is other work, a control may hold a value that is
  // not yet in force, so only the address is kept then, unless the page `isNew` from the server.
  pca.keepPage = (isNew = false) => {
    const isSettled = isNew || !document.body.classList.contains("busy");
    const regions = isSettled ? pca.dash.componentOf("frame").props.children : drawn?.regions;
    drawn = { address: pca.address.here(), regions };
  };

  // Show an error, and put the controls and the address back to what the charts show. If a new page is on
  // its way, and it was not that request which failed, the new page will do so instead.
  pca.failed = (text, isPageRequest = false) => {
    pca.busy("edit", false);
    pca.alert(text);
    if (pca.isBusy("page") && !isPageRequest) return;
    pca.page.serial += 1;
    stopTimers();
    pca.progress("page", null);
    pca.progress("late", null);
    document.body.classList.remove("advising");
    if (drawn) {
      pca.address.replace(drawn.address);
      pca.dash.restoreChildren("frame", drawn.regions);
      setTimeout(pca.markFinding);
    }
    pca.busy("page", false);
  };

  // Report a callback that failed with this HTTP status, or with none if no answer came.
  pca.callbackFailed = (status, inputId) => {
    if (inputId.type === "grid") pca.dash.failRequestsForRows();
    pca.failed(FAILURES[status] ?? pca.UNREACHABLE, inputId === "page-request");
  };

  // Go back to the last page that was drawn. The server stops a job once nobody asks for it.
  function cancel() {
    if (drawn) {
      pca.address.write(drawn.address, "replaceState");
    } else {
      // The link never opened. It stays in the history, so that Back tries it again.
      pca.address.write("/", "pushState");
    }
    pca.page.isEdit = false;
    pca.progress("page", null);
    pca.redraw();
  }
}
