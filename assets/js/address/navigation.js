// The ways in which the address changes. Every change of the view goes into the address, and the server
// draws what the address says. `changes` are settings by name, where null is a setting's default.

// Change settings, add a step to the history, and have the server draw the page again.
pca.change = (changes) => {
  const address = pca.addressWith(changes);
  pca.address.endBurst();
  pca.address.write(address, "pushState");
  pca.page.isEdit = true;
  pca.alert(null);
  pca.redraw();
};

// Write into the address a change that the browser has already drawn by itself.
pca.record = (changes) => {
  if (pca.isBusy("page")) {
    // The page that is on its way would lack this change.
    pca.change(changes);
    return;
  }
  pca.address.writeInBurst(pca.addressWith(changes));
  pca.keepPage();
  pca.markFinding();
};

// Record a change and tell Dash at once, for a grid that is about to ask for its rows with that address.
pca.recordNow = (changes) => {
  pca.record(changes);
  pca.address.endBurst();
};

// Follow a link within the dashboard. Resolves once the new page has been asked for.
pca.go = (address) => {
  pca.address.endBurst();
  history.pushState(null, "", pca.prefix + address);
  pca.dash.announceLocation();
  return pca.arrive();
};

// Show an address that was opened, followed or gone back to. An owner's token in it is taken out and claimed.
pca.arrive = async () => {
  const token = location.hash.match(/^#owner=(.+)$/)?.[1];
  if (pca.address.here() === pca.address.asked() && !token) return;
  const isFirst = pca.address.asked() === undefined;
  pca.page.isEdit = false;
  // An open dialog belongs to the view that is being left.
  $("dialog[open]")?.close();
  pca.page.serial += 1;
  pca.address.write(pca.address.inBar(), "replaceState");
  pca.busy("page", true);
  pca.alert(null);
  if (token) await pca.claim(token);
  if (token || isFirst || pca.address.here() === "/") await pca.listWholeFolder();
  if (token || isFirst) await pca.nameProjectors();
  pca.offerLatestRows();
  pca.redraw();
};

// Mark the page busy while the server works out a change that needs the table (see callbacks/wrappers.py).
pca.editing = (isEditing) => pca.busy("edit", isEditing);

// Apply the change that the server has worked out, or show why it refused.
pca.edited = ({ path, changes, alert }) => {
  if (path !== pca.path()) return;
  if (alert) pca.failed(alert);
  else pca.change(changes);
};
