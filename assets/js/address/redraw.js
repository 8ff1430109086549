// The address is the page's only state. Every change goes into it, and the server draws what it says.
{
  // A zoom is a window on one picture. These settings declare, on `View`, that they leave the picture as it is.
  const LOOKS_ONLY = new Set(document.body.dataset.looksOnly.split(" "));
  const [BURST_MS, NO_ANSWER_MS] = [250, 60000];
  const LONGEST_ADDRESS = 8000; // that a hosted server accepts
  const FAILURES = {
    400: "That request was not understood. Reload the page and try again.",
    500: "Something went wrong on the server. Its log has the details.",
    507: "The server ran out of memory. Try again later or with fewer samples or variables, or tell its operator.",
  };

  let asked; // the address that the page shows, or is about to
  let serial = 0; // of the latest request
  let drawn = null; // the last whole page, to go back to if a request fails
  let hasView = false; // whether that page shows a dataset
  let isEdit = false; // whether a control led to the address, and not Back or a link
  let burst = null; // a run of changes from a slider, too quick for browsers to let us write each
  let writtenAt = 0;
  let timers = [];
  let focused = ""; // the id of the control in use, which a redraw may move
  let isInSteps = false; // whether that control is a step's, which may go with it
  let privateSearch = null; // the owner's search, if it finds nothing that a viewer is shown
  const storedSettings = new Map(); // the settings that each `stored=…` in an address stands for, as a query

  const inBar = () => history.state?.address ?? location.pathname.slice(pca.prefix.length) + location.search;
  const here = () => (burst?.written === inBar() ? burst.latest : inBar());
  const partsOf = (address) => ({ path: address.split("?")[0] || "/", query: address.replace(/^[^?]*\??/, "") });
  const addressOf = (path, query) => path + (query && `?${query}`);

  pca.datasetId = () => here().match(/^\/d\/([^/?]+)/)?.[1];
  pca.query = () => partsOf(here()).query;
  const storedIn = (view) => new URLSearchParams(storedSettings.get(view.get("stored")));
  // All the settings, also those that are too long for a link and are kept on the server.
  pca.view = () => {
    const given = new URLSearchParams(pca.query());
    const stored = [...storedIn(given)].filter(([name]) => !given.has(name));
    if (storedSettings.has(given.get("stored"))) given.delete("stored");
    return new URLSearchParams([...given, ...stored]);
  };
  // Whether another k gives other points or colours.
  pca.dependsOnK = () => (pca.view().get("rotation") ?? "none") !== "none" || +pca.view().get("clusters") > 0;
  pca.site = () => document.body.dataset.publicUrl || location.origin;
  pca.link = () => pca.site() + (privateSearch && pca.view().get("find") === privateSearch ? changed({ find: null }) : here());
  pca.request = () => ({ ...partsOf(here()), token: pca.tokenOf(pca.datasetId()), serial });
  pca.isCurrent = (answer) => answer.serial === serial && here() === asked;

  // An address that is too long waits in the history's state, until the server has given a shorter one.
  function put(address, how) {
    const isTooLong = address.length > LONGEST_ADDRESS;
    const state = { dropped: history.state?.dropped, address: isTooLong ? address : null };
    history[how](state, "", isTooLong ? location.pathname + location.search : pca.prefix + address);
  }

  // dcc.Location can only push, so the history is written here and it is told.
  function write(address, how) {
    burst = null;
    asked = address;
    put(address, how);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  function replace(address) {
    write(address, "replaceState");
    setProps("address", { data: pca.request() });
  }

  function changed(changes) {
    const [short, whole] = [new URLSearchParams(pca.query()), pca.view()];
    const isSamePicture = (name) => (name === "k" ? !pca.dependsOnK() : LOOKS_ONLY.has(name));
    const implied = {
      ...(!Object.keys(changes).every(isSamePicture) && { zoom: null }),
      ...("tab" in changes && { find: null, span: null }),
      ...(+changes.clusters > 0 && { colour: null }), // which is then the clusters
      ...(("colour" in changes || "clusters" in changes) && { hide: null }),
      ...("rank_by" in changes && { sort: null }),
      ...("flip" in changes && { map_flip: whole.get("map_flip") ?? whole.get("flip") ?? "" }),
    };
    const entries = Object.entries({ ...implied, ...changes });
    const view = entries.some(([name]) => storedIn(short).has(name)) ? whole : short;
    for (const [name, value] of entries) {
      view.delete(name);
      for (const one of [value ?? []].flat()) view.append(name, typeof one === "boolean" ? +one : one);
    }
    return addressOf(partsOf(here()).path, view.toString().replaceAll("%2C", ",").replaceAll("%7E", "~"));
  }

  function endBurst() {
    if (burst?.written !== inBar()) return;
    replace(burst.latest);
    pca.rememberView();
  }

  // Of the view's fields; null is a field's default.
  pca.change = (changes) => {
    const address = changed(changes);
    endBurst();
    write(address, "pushState");
    isEdit = true;
    pca.alert(null);
    pca.redraw();
  };

  // A grid asks for its rows with the address that Dash knows, which a burst puts off.
  pca.recordNow = (changes) => {
    pca.record(changes);
    endBurst();
  };

  // For what the browser has already drawn by itself.
  pca.record = (changes) => {
    if (pca.isBusy("page")) return pca.change(changes);
    asked = changed(changes);
    if (!burst || performance.now() - writtenAt > BURST_MS / 2) {
      put(asked, burst ? "replaceState" : "pushState");
      writtenAt = performance.now();
    }
    const current = { written: inBar(), latest: asked };
    burst = current;
    pca.keepPage();
    pca.markFinding();
    setTimeout(() => {
      if (burst !== current) return;
      endBurst();
      pca.arrive(); // in case of a Back that dcc.Location, not yet told, took for no change
    }, BURST_MS);
  };

  pca.go = (address) => {
    endBurst();
    history.pushState(null, "", pca.prefix + address);
    dispatchEvent(new PopStateEvent("popstate"));
    return pca.arrive();
  };

  // For an address that was opened, followed or gone back to.
  pca.arrive = async () => {
    const token = location.hash.match(/^#owner=(.+)$/)?.[1];
    if (here() === asked && !token) return;
    const isFirst = asked === undefined;
    isEdit = false;
    $("dialog[open]")?.close(); // it was opened for another view
    serial += 1;
    write(inBar(), "replaceState");
    pca.busy("page", true);
    pca.alert(null);
    if (token) await pca.claim(token);
    if (token || isFirst || here() === "/") await pca.listWholeFolder();
    if (token || isFirst) await pca.nameProjectors();
    pca.offerLatestRows();
    pca.redraw();
  };

  pca.redraw = () => {
    endBurst();
    serial += 1;
    pca.busy("page", true);
    pca.progress("late", null);
    timers.forEach(clearTimeout);
    timers = [
      setTimeout(() => $("#progress").hidden && pca.progress("page", { doing: "Working", cancel }), 1500),
      setTimeout(() => pca.failed(pca.UNREACHABLE, true), NO_ANSWER_MS),
    ];
    focused = document.activeElement.id || focused;
    isInSteps ||= !!document.activeElement.closest("#step-list");
    pca.noteGrids();
    const request = pca.request();
    const before = hasView && partsOf(drawn.address);
    const last = before.path === request.path ? before.query : null;
    const decimal = pca.storage.get("pca-decimal") ?? "";
    const uploads = request.path === "/" ? pca.earlierUploads() : [];
    const dropped = history.state?.dropped ?? [];
    setProps("address", { data: request });
    setProps("page-request", { data: { ...request, last, dropped, is_edit: isEdit, uploads, decimal, warm: !!window.Plotly } });
  };

  pca.pageDrawn = (status) => {
    if (!pca.isCurrent(status)) {
      if (!pca.isBusy("page") && here() === asked) pca.redraw(); // it was given up on, and has come after all
      return;
    }
    timers.forEach(clearTimeout);
    const address = status.path ? addressOf(status.path, status.query) : asked;
    const wasShortLink = asked.startsWith("/f/") && !!status.path;
    if (status.stored) storedSettings.set(new URLSearchParams(status.query).get("stored"), status.stored);
    if (address !== asked) replace(address);
    if (wasShortLink && pca.tokenOf(pca.datasetId())) return pca.redraw(); // only now is it known whose token to send
    if (status.name) pca.rememberName(pca.datasetId(), status.name);
    if (status.gone) pca.forget(pca.datasetId());
    document.title = status.name ? `${status.name} · PCA Dashboard` : "PCA Dashboard";
    pca.progress("page", status.pending && { ...status.pending, cancel });
    const offers = Object.entries(status.offers ?? {}).map(([label, changes]) => [label, () => pca.change(changes)]);
    if (status.alert) pca.alert(status.alert, null, Object.fromEntries(offers));
    if (status.pending) {
      setTimeout(() => pca.isCurrent(status) && pca.redraw(), 150);
      return;
    }
    privateSearch = status.private_search;
    if (status.dropped?.length || history.state?.dropped?.length) history.replaceState({ ...history.state, dropped: status.dropped }, "");
    document.body.classList.toggle("grey", pca.view().get("grey") === "1");
    pca.showK(+pca.view().get("k"));
    pca.askLateParts(status);
    setTimeout(pca.labelControls);
    setTimeout(pca.updateGrids);
    setTimeout(pca.markFinding);
    setTimeout(refocus);
    hasView = !!status.path;
    pca.keepPage(true);
    pca.rememberView();
    pca.busy("page", false);
  };

  function refocus() {
    if (document.activeElement === document.body) (document.getElementById(focused) ?? (isInSteps ? $("#add-step button") : null))?.focus({ preventScroll: true });
    focused = "";
    isInSteps = false;
  }

  // While there is other work, a control may hold a value that is not yet in force.
  pca.keepPage = (isNew = false) => {
    const settled = isNew || !document.body.classList.contains("busy");
    drawn = { address: here(), regions: settled ? dash_component_api.getLayout("frame").props.children : drawn?.regions };
  };

  // Dash passes over a component that it has drawn before, though the user may have changed it since.
  function copied(node) {
    if (Array.isArray(node)) return node.map(copied);
    const shown = node?.type === "AgGrid" && dash_component_api.getLayout(node.props.id);
    if (shown?.type === "AgGrid") return shown; // with its ticks; of one that has gone, Dash gives the whole page
    return node?.props ? { ...node, props: { ...node.props, children: copied(node.props.children) } } : node;
  }

  // Puts the controls and the address back to what the charts show, unless a new page is on its way.
  pca.failed = (text, isPageRequest = false) => {
    pca.busy("edit", false);
    pca.alert(text);
    if (pca.isBusy("page") && !isPageRequest) return;
    serial += 1;
    timers.forEach(clearTimeout);
    for (const source of ["page", "late"]) pca.progress(source, null);
    document.body.classList.remove("advising");
    if (drawn) {
      replace(drawn.address);
      setProps("frame", { children: copied(drawn.regions) });
      setTimeout(pca.markFinding);
    }
    pca.busy("page", false);
  };

  // The server stops a job once nobody asks for it.
  function cancel() {
    write(drawn?.address ?? "/", drawn ? "replaceState" : "pushState"); // a link that never opened stays for Back
    isEdit = false;
    pca.progress("page", null);
    pca.redraw();
  }

  // The renderer's hook (see app.py), and the only word that Dash gives of a request that failed.
  pca.callbackResolved = (callback, { error }) => {
    if (!error || callback.clientside_function) return;
    pca.failed(FAILURES[error.status] ?? pca.UNREACHABLE, callback.inputs[0].id === "page-request");
  };

  pca.editing = (isEditing) => pca.busy("edit", isEditing);

  pca.edited = ({ path, changes, alert }) => {
    if (path !== partsOf(here()).path) return;
    alert ? pca.failed(alert) : pca.change(changes);
  };
}
