// The address is the page's only state. Every change goes into it, and the server draws what it says.
{
  let path, view; // ahead of the address bar, which browsers let change only so often
  let serial = 0; // of the latest request; older answers are dropped
  let drawn = null; // the path and query now on the page
  let edits = []; // sent, and not yet part of the address
  let quietSince = {}; // changed in the browser since the latest request
  let lacking = false; // whether the page was drawn without its late parts
  let slowTimer, writeTimer;

  pca.datasetId = () => path.match(/^\/d\/([^/]+)/)?.[1];
  pca.query = () => view.toString().replaceAll("%2C", ",").replaceAll("%7E", "~");
  pca.setting = (name) => view.get(name);
  const address = () => path + (pca.query() && `?${pca.query()}`);
  pca.link = () => (document.body.dataset.publicUrl || location.origin) + address();

  // Draws the page for an address that was opened, followed or gone back to.
  async function arrive(isFirst = false) {
    path = location.pathname.slice(pca.prefix.length) || "/";
    view = new URLSearchParams(location.search);
    edits = [];
    serial += 1;
    document.body.classList.add("busy");
    pca.alert(null);
    const token = location.hash.match(/^#owner=(.+)$/)?.[1];
    if (token) {
      writeAddress();
      await pca.claim(token);
    }
    if (token || isFirst || path === "/") await pca.listWholeFolder();
    pca.offerLatestRows();
    pca.redraw();
  }

  function writeAddress(push = false) {
    clearTimeout(writeTimer);
    try {
      history[push ? "pushState" : "replaceState"](null, "", pca.prefix + address());
    } catch {
      writeTimer = setTimeout(writeAddress, 1000);
    }
  }

  function assign(changes) {
    for (const [name, value] of Object.entries(changes)) {
      value === null ? view.delete(name) : view.set(name, typeof value === "boolean" ? +value : value);
    }
  }

  const sent = () => ({ serial, path, query: pca.query(), token: pca.tokenOf(pca.datasetId()) });

  pca.redraw = () => {
    serial += 1;
    quietSince = {};
    document.body.classList.add("busy");
    pca.progress("late", null);
    clearTimeout(slowTimer);
    slowTimer = setTimeout(stillWaiting, 1500);
    setProps("address", { data: { ...sent(), edits, last: drawn?.path === path ? drawn.query : null } });
  };

  async function stillWaiting() {
    const asked = serial;
    if ($("#progress").hidden) pca.progress("page", { doing: "Working" });
    const reply = await fetch(`${pca.prefix}/healthz`).catch(() => null);
    if (asked !== serial || !document.body.classList.contains("busy")) return;
    if (reply?.ok) slowTimer = setTimeout(stillWaiting, 3000);
    else pca.failed(pca.UNREACHABLE);
  }

  pca.failed = (text) => {
    document.body.classList.remove("busy");
    pca.progress("page", null);
    pca.alert(text);
  };

  pca.go = (url) => {
    history.pushState(null, "", url);
    arrive();
  };

  pca.change = (changes) => {
    // A zoom is a window on one picture, and means nothing on another.
    const samePicture = /^(zoom|k|colour|shape|labels?|arrows|ellipses|selected|sample.*|threshold|level)$/;
    const moved = Object.keys(changes).some((name) => !samePicture.test(name));
    assign({ ...(moved && { zoom: null }), ...("tab" in changes && { find: null, span: null }), ...changes });
    writeAddress(true);
    pca.alert(null);
    pca.redraw();
  };

  // For what the browser has already drawn by itself.
  pca.changeQuietly = (changes, push = false) => {
    assign(changes);
    Object.assign(quietSince, changes);
    if (drawn && !document.body.classList.contains("busy")) drawn.query = pca.query();
    writeAddress(push);
  };

  pca.edit = (name, value = null) => {
    edits = [...edits, [name, value]];
    pca.change({ zoom: pca.setting("zoom") });
  };

  pca.askLate = () => {
    document.body.classList.add("advising");
    setProps("late-request", { data: { ...sent(), reading: !!$("#reading")?.open, at: Date.now() } });
  };

  pca.shown = (shown) => {
    if (!shown) return void setTimeout(() => arrive(true));
    if (shown.serial !== serial) return;
    clearTimeout(slowTimer);
    if (shown.failed) return void pca.failed(shown.failed);
    edits = [];
    if (shown.path) {
      [path, view] = [shown.path, new URLSearchParams(shown.query)];
      assign(quietSince);
      writeAddress();
      pca.rememberName(pca.datasetId(), shown.name);
      if (view.has("rows")) pca.rememberProjection();
    }
    if (shown.gone) pca.forget(pca.datasetId());
    document.title = shown.name ? `${shown.name} · PCA Dashboard` : "PCA Dashboard";
    pca.progress("page", shown.pending);
    if (shown.alert) pca.alert(shown.alert);
    if (shown.pending) return void setTimeout(() => shown.serial === serial && pca.redraw(), 150);
    drawn = shown.path ? { path, query: pca.query() } : null;
    document.body.classList.remove("busy");
    pca.fillMenus(true);
    if ("k" in quietSince && $("#k")) setProps("k", { value: +quietSince.k });
    lacking = !!shown.late;
    const advising = document.body.classList.toggle("advising", lacking || !!$("#reading")?.open);
    if (advising) setTimeout(() => shown.serial === serial && pca.askLate(), 50);
  };

  pca.lateParts = (late) => {
    if (late?.serial !== serial) return;
    for (const [id, props] of Object.entries(late.parts ?? {})) setProps(id, props);
    pca.progress("late", late.awaited ? late.pending : null);
    const redraw = lacking && !!late.redraw;
    document.body.classList.toggle("advising", !!late.pending || redraw);
    if (late.alert) pca.alert(late.alert);
    if (late.pending) setTimeout(() => late.serial === serial && pca.askLate(), 250);
    else if (redraw) setTimeout(() => late.serial === serial && pca.redraw());
  };

  addEventListener("popstate", () => arrive());
}
