// Reads and writes the browser's address bar and its history. An address here is a path and a query,
// without the prefix under which the dashboard is hosted.
{
  const LONGEST_ADDRESS = 8000; // characters that a hosted server accepts
  const BURST_MS = 250; // a burst ends after this long without a change

  let asked; // the address that the page shows, or is about to show
  // A burst is a run of changes, as from a slider, that come too fast for browsers to let us write each one.
  // It has the address that was last `written` to the bar, and the `latest` one.
  let burst = null;
  let writtenAt = 0;

  const inBar = () => history.state?.address ?? location.pathname.slice(pca.prefix.length) + location.search;
  const isInBurst = () => burst?.written === inBar();

  // Return the current address, which during a burst may be newer than the one in the bar.
  const here = () => (isInBurst() ? burst.latest : inBar());

  // Put an address in the history. `how` is "pushState" or "replaceState". An address that is too long
  // waits in the history's state until the server has given a shorter one.
  function put(address, how) {
    const dropped = history.state?.dropped;
    if (address.length > LONGEST_ADDRESS) {
      history[how]({ dropped, address }, "", location.pathname + location.search);
    } else {
      history[how]({ dropped, address: null }, "", pca.prefix + address);
    }
  }

  // Make this the address that the page is to show. The history is written here, since dcc.Location can
  // only push.
  function write(address, how) {
    burst = null;
    asked = address;
    put(address, how);
    pca.dash.announceLocation();
  }

  // Replace the address, and give it to the callbacks that read it, without drawing the page again.
  function replace(address) {
    write(address, "replaceState");
    setProps("address", { data: pca.request() });
  }

  // Write the last address of a burst, if one is under way.
  function endBurst() {
    if (!isInBurst()) return;
    replace(burst.latest);
    pca.rememberView();
  }

  // Take an address as part of a burst, all of which makes one step in the history.
  function writeInBurst(address) {
    asked = address;
    if (!burst || performance.now() - writtenAt > BURST_MS / 2) {
      put(address, burst ? "replaceState" : "pushState");
      writtenAt = performance.now();
    }
    const current = { written: inBar(), latest: address };
    burst = current;
    setTimeout(() => {
      if (burst !== current) return;
      endBurst();
      // dcc.Location is not told during a burst, so it may have taken a press of Back for no change.
      pca.arrive();
    }, BURST_MS);
  }

  pca.address = {
    inBar,
    here,
    write,
    replace,
    endBurst,
    writeInBurst,
    asked: () => asked,
    split: (address) => ({ path: address.split("?")[0] || "/", query: address.replace(/^[^?]*\??/, "") }),
    join: (path, query) => (query ? `${path}?${query}` : path),
  };
}
