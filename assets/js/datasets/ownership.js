// The uploads that this browser owns, with their owner's tokens. Tokens are never kept in a cookie.
{
  // Each upload has a `name`, a `token`, the time `at` which it was made, and its readings' `ids` with the
  // latest first. It may have the view that it `repeats`. An upload of new rows has its `parent` dataset,
  // and `isProjectorNamed` once the server has been told who projected it.
  const stored = () => JSON.parse(pca.storage.get("pca-uploads") ?? "[]");
  let wholeFolder = []; // all the uploads on the server, if this browser has the local command's key

  // Return all the uploads that this browser owns, each once.
  pca.uploads = () => [...wholeFolder, ...stored().filter(({ ids }) => !uploadOf(ids[0], wholeFolder))];

  const uploadOf = (id, uploads = pca.uploads()) => uploads.find((upload) => upload.ids.includes(id));

  // Apply `change`, a function from a list of uploads to a new list, to both lists.
  function update(change) {
    wholeFolder = change(wholeFolder);
    const before = JSON.stringify(stored());
    const after = JSON.stringify(change(stored()));
    if (after !== before) pca.storage.set("pca-uploads", after);
  }

  // Change the upload that has the reading `id`. `fieldsFor` returns its new fields.
  function updateOne(id, fieldsFor) {
    const changed = (upload) => (upload.ids.includes(id) ? { ...upload, ...fieldsFor(upload) } : upload);
    update((uploads) => uploads.map(changed));
  }

  // Return the owner's token for a dataset, or "" if this browser does not own it.
  pca.tokenOf = (id) => uploadOf(id)?.token ?? "";
  // Return the view that a dataset was uploaded to repeat, if any.
  pca.earlierViewOf = (id) => uploadOf(id, stored())?.repeats;
  // Return the ids of all the readings of a dataset's file.
  pca.readingsOf = (id) => uploadOf(id)?.ids ?? [];

  // Store an upload, in place of any that shares a reading with it.
  pca.remember = (upload) => {
    const others = stored().filter(({ ids }) => !ids.some((id) => upload.ids.includes(id)));
    pca.storage.set("pca-uploads", JSON.stringify([upload, ...others]));
  };
  pca.rememberReading = (oldId, id) => updateOne(oldId, ({ ids }) => ({ ids: [id, ...ids] }));
  pca.rememberName = (id, name) => updateOne(id, () => ({ name }));

  // Forget these readings, and any upload that has no others.
  pca.forget = (...gone) => {
    for (const id of gone) pca.noteReading(id, undefined);
    update((uploads) =>
      uploads
        .map((upload) => ({ ...upload, ids: upload.ids.filter((id) => !gone.includes(id)) }))
        .filter(({ ids }) => ids.length),
    );
  };

  // Give the new rows of these datasets another parent.
  pca.moveNewRows = (oldParents, parent) => {
    const moved = (upload) => (oldParents.includes(upload.parent) ? { ...upload, parent } : upload);
    update((uploads) => uploads.map(moved));
  };

  // Tell the server, for each upload of new rows, whether this browser owns their parent as well. New rows
  // have a token of their own, so only this tells it whether the parent's owner may have them too.
  pca.nameProjectors = async () => {
    for (const { ids, token, parent, isProjectorNamed } of stored()) {
      if (!parent || isProjectorNamed) continue;
      const route = `/datasets/${ids[0]}/projected-by`;
      const body = { like_token: pca.tokenOf(parent) };
      const { status } = await pca.api("POST", route, token, body, { isReading: false });
      // After a fault of the network or the server, the next visit tries again.
      if (status >= 200 && status < 500) updateOne(ids[0], () => ({ isProjectorNamed: true }));
    }
  };

  // Take over what an owner link's token owns. Only what the server confirms is kept, so a mistyped link
  // changes nothing.
  pca.claim = async (token) => {
    const { uploads, whole_folder, error } = await pca.api("GET", "/owned", token);
    if (error) {
      pca.alert(error);
    } else if (whole_folder) {
      pca.storage.set("pca-local-key", token);
    } else if (uploads.length) {
      for (const upload of uploads) pca.remember({ ...upload, isProjectorNamed: true });
    } else {
      pca.alert("This owner link is not valid: it is incomplete, or a newer one has replaced it.");
    }
  };

  // Fetch the list of all uploads, if this browser has the local command's key.
  pca.listWholeFolder = async () => {
    const key = pca.storage.get("pca-local-key");
    if (!key) {
      wholeFolder = [];
      return;
    }
    const { uploads } = await pca.api("GET", "/owned", key);
    if (uploads) wholeFolder = uploads;
  };
}
