// The view's settings as the address holds them, and the address that a change of settings leads to.
{
  // A zoom is a window on one picture. These settings declare, on `View`, that they keep the picture.
  const LOOKS_ONLY = new Set(document.body.dataset.looksOnly.split(" "));

  // Settings that are too long for a link are kept on the server, and the address says `stored=KEY`.
  // This has the settings, as a query, for each such key.
  const storedSettings = new Map();
  // The owner's search, if it finds nothing that a viewer is shown. It is left out of shared links.
  let privateSearch = null;

  const storedIn = (settings) => new URLSearchParams(storedSettings.get(settings.get("stored")));

  pca.path = () => pca.address.split(pca.address.here()).path;
  pca.query = () => pca.address.split(pca.address.here()).query;
  pca.datasetId = () => pca.address.here().match(/^\/d\/([^/?]+)/)?.[1];

  // Return all the settings, including those that are kept on the server.
  pca.view = () => {
    const given = new URLSearchParams(pca.query());
    const stored = [...storedIn(given)].filter(([name]) => !given.has(name));
    if (storedSettings.has(given.get("stored"))) given.delete("stored");
    return new URLSearchParams([...given, ...stored]);
  };

  // Remember the settings that the `stored` key of a query stands for.
  pca.noteStoredSettings = (query, settings) => {
    storedSettings.set(new URLSearchParams(query).get("stored"), settings);
  };

  pca.notePrivateSearch = (search) => {
    privateSearch = search;
  };

  // Return true if another k gives other points or colours, which only the server can draw.
  pca.dependsOnK = () => {
    const view = pca.view();
    return (view.get("rotation") ?? "none") !== "none" || +view.get("clusters") > 0;
  };

  // Return the start of every link that is given to others.
  pca.site = () => document.body.dataset.publicUrl || location.origin;

  // Return the whole link to the current view.
  pca.link = () => {
    const isPrivate = privateSearch && pca.view().get("find") === privateSearch;
    return pca.site() + (isPrivate ? pca.addressWith({ find: null }) : pca.address.here());
  };

  const keepsPicture = (name) => (name === "k" ? !pca.dependsOnK() : LOOKS_ONLY.has(name));

  // Return the further changes that follow from these, such as dropping the zoom when the picture changes.
  function impliedBy(changes, view) {
    const implied = {};
    if (!Object.keys(changes).every(keepsPicture)) implied.zoom = null;
    if ("tab" in changes) {
      implied.find = null;
      implied.span = null;
    }
    // The default colouring is by cluster, once there are clusters.
    if (+changes.clusters > 0) implied.colour = null;
    if ("colour" in changes || "clusters" in changes) implied.hide = null;
    if ("rank_by" in changes) implied.sort = null;
    // The map follows `flip` until it has flips of its own, so it is given those that it shows now.
    if ("flip" in changes) implied.map_flip = view.get("map_flip") ?? view.get("flip") ?? "";
    return implied;
  }

  // Return the current address with these settings changed. A value may be a list, and null is the default.
  pca.addressWith = (changes) => {
    const short = new URLSearchParams(pca.query());
    const whole = pca.view();
    const entries = Object.entries({ ...impliedBy(changes, whole), ...changes });
    const changesStored = entries.some(([name]) => storedIn(short).has(name));
    const settings = changesStored ? whole : short;
    for (const [name, value] of entries) {
      settings.delete(name);
      for (const one of [value ?? []].flat()) {
        settings.append(name, typeof one === "boolean" ? Number(one) : one);
      }
    }
    const query = settings.toString().replaceAll("%2C", ",").replaceAll("%7E", "~");
    return pca.address.join(pca.path(), query);
  };
}
