// The uploads that this browser owns, with their owner's tokens. They are never kept in a cookie.
{
  // Each upload has a name, a token, a time, its readings' ids with the latest first, and maybe a parent.
  const stored = () => JSON.parse(pca.storage.get("pca-uploads") ?? "[]");
  let wholeFolder = []; // all uploads, if this browser has the local command's key

  const everyUpload = () => [...wholeFolder, ...stored().filter(({ ids }) => !uploadOf(ids[0], wholeFolder))];
  const uploadOf = (id, uploads = everyUpload()) => uploads.find((upload) => upload.ids.includes(id));

  function update(change) {
    wholeFolder = change(wholeFolder);
    const [before, after] = [stored(), change(stored())].map((uploads) => JSON.stringify(uploads));
    if (after !== before) pca.storage.set("pca-uploads", after);
  }
  const updateOne = (id, change) =>
    update((uploads) => uploads.map((upload) => (upload.ids.includes(id) ? { ...upload, ...change(upload) } : upload)));

  pca.tokenOf = (id) => uploadOf(id)?.token ?? "";
  pca.latestReading = (id) => uploadOf(id)?.ids[0];

  pca.remember = (upload) => {
    const others = stored().filter(({ ids }) => !ids.some((id) => upload.ids.includes(id)));
    pca.storage.set("pca-uploads", JSON.stringify([upload, ...others]));
  };
  pca.rememberReading = (oldId, id) => updateOne(oldId, ({ ids }) => ({ ids: [id, ...ids] }));
  pca.rememberName = (id, name) => updateOne(id, () => ({ name }));

  pca.forget = (...gone) =>
    update((uploads) =>
      uploads
        .map((upload) => ({ ...upload, ids: upload.ids.filter((id) => !gone.includes(id)) }))
        .filter(({ ids, parent }) => ids.length && !(parent && gone.includes(parent))),
    );
  pca.forgetUpload = (id) => pca.forget(...uploadOf(id).ids);

  // Only what the server confirms is kept, so a mistyped link changes nothing.
  pca.claim = async (token) => {
    const { uploads, whole_folder, error } = await pca.request("GET", "/owned", token);
    if (error) pca.alert(error);
    else if (whole_folder) pca.storage.set("pca-local-key", token);
    else if (uploads.length) uploads.forEach(pca.remember);
    else pca.alert("This owner link is not valid: it is incomplete, or a newer one has replaced it.");
  };

  pca.listWholeFolder = async () => {
    const key = pca.storage.get("pca-local-key");
    if (key) wholeFolder = (await pca.request("GET", "/owned", key)).uploads ?? wholeFolder;
  };

  pca.afterRender(() => {
    const list = $("#earlier:empty");
    const uploads = list ? everyUpload().sort((a, b) => b.at - a.at) : [];
    if (!uploads.length) return;
    const items = uploads.map(({ ids, name, at, parent }) => {
      const link = pca.element("a", { href: `${pca.prefix}/d/${ids[0]}${parent ? "?tab=data" : ""}` }, name);
      link.dataset.page = "";
      const about = `${parent ? "New rows, " : ""}${new Date(at).toLocaleDateString()}`;
      return pca.element("li", {}, link, pca.element("span", {}, about));
    });
    const title = wholeFolder.length ? "Stored on this computer" : "Uploaded from this browser";
    list.append(pca.element("h2", {}, title), pca.element("ul", {}, ...items));
  });
}
