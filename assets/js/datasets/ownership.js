// The uploads that this browser owns, with their owner's tokens. They are never kept in a cookie.
{
  // Each upload has a name, a token, a time, its readings' ids with the latest first, and maybe a parent
  // or the view that it `repeats`. New rows say whether the server has been told their projector.
  const stored = () => JSON.parse(pca.storage.get("pca-uploads") ?? "[]");
  let wholeFolder = []; // all uploads, if this browser has the local command's key

  pca.uploads = () => [...wholeFolder, ...stored().filter(({ ids }) => !uploadOf(ids[0], wholeFolder))];
  const uploadOf = (id, uploads = pca.uploads()) => uploads.find((upload) => upload.ids.includes(id));

  function update(change) {
    wholeFolder = change(wholeFolder);
    const [before, after] = [stored(), change(stored())].map((uploads) => JSON.stringify(uploads));
    if (after !== before) pca.storage.set("pca-uploads", after);
  }
  const updateOne = (id, change) =>
    update((uploads) => uploads.map((upload) => (upload.ids.includes(id) ? { ...upload, ...change(upload) } : upload)));

  pca.tokenOf = (id) => uploadOf(id)?.token ?? "";
  pca.earlierViewOf = (id) => uploadOf(id, stored())?.repeats;
  pca.readingsOf = (id) => uploadOf(id)?.ids ?? [];

  pca.remember = (upload) => {
    const others = stored().filter(({ ids }) => !ids.some((id) => upload.ids.includes(id)));
    pca.storage.set("pca-uploads", JSON.stringify([upload, ...others]));
  };
  pca.rememberReading = (oldId, id) => updateOne(oldId, ({ ids }) => ({ ids: [id, ...ids] }));
  pca.rememberName = (id, name) => updateOne(id, () => ({ name }));

  pca.forget = (...gone) => {
    for (const id of gone) pca.note(id, undefined);
    update((uploads) =>
      uploads
        .map((upload) => ({ ...upload, ids: upload.ids.filter((id) => !gone.includes(id)) }))
        .filter(({ ids }) => ids.length),
    );
  };

  pca.moveNewRows = (oldParents, parent) =>
    update((uploads) => uploads.map((upload) => (oldParents.includes(upload.parent) ? { ...upload, parent } : upload)));

  // New rows have a token of their own. The server learns here whether their parent's owner may have them too.
  pca.nameProjectors = async () => {
    for (const { ids, token, parent, isProjectorNamed } of stored()) {
      if (!parent || isProjectorNamed) continue;
      const body = { like_token: pca.tokenOf(parent) };
      const { status } = await pca.api("POST", `/datasets/${ids[0]}/projected-by`, token, body, { isReading: false });
      // After a fault of the network or the server, the next visit tries again.
      if (status >= 200 && status < 500) updateOne(ids[0], () => ({ isProjectorNamed: true }));
    }
  };

  // Only what the server confirms is kept, so a mistyped link changes nothing.
  pca.claim = async (token) => {
    const { uploads, whole_folder, error } = await pca.api("GET", "/owned", token);
    if (error) pca.alert(error);
    else if (whole_folder) pca.storage.set("pca-local-key", token);
    else if (uploads.length) for (const upload of uploads) pca.remember({ ...upload, isProjectorNamed: true });
    else pca.alert("This owner link is not valid: it is incomplete, or a newer one has replaced it.");
  };

  pca.listWholeFolder = async () => {
    const key = pca.storage.get("pca-local-key");
    wholeFolder = key ? ((await pca.api("GET", "/owned", key)).uploads ?? wholeFolder) : [];
  };
}
