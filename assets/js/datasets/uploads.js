// Uploads a file. Its purpose is "dataset", "sample-sheet", "new-rows" or "repeat".
{
  // Return the address of the dataset in a reply of the API.
  pca.pageOf = ({ id, url }) => `/d/${id}${new URL(url).search}`;

  // Ask the user for the upload key. Resolves to what was typed, or to "" if the dialog was cancelled.
  function askForKey(reason) {
    const dialog = $("#key-dialog");
    $("#key-reason").textContent = reason;
    $("#key").value = "";
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue ? $("#key").value.trim() : "");
    });
  }

  // Resolve to the upload key, to "" if the server needs none, or to null if the user gave up.
  async function uploadKey() {
    let key = pca.storage.get("pca-key") ?? "";
    while (true) {
      const { status, error } = await pca.api("GET", "/upload-key", key);
      if (status !== 401) break;
      key = await askForKey(error);
      if (!key) return null;
    }
    if (key) pca.storage.set("pca-key", key);
    return key;
  }

  // Send a file as a new dataset, remember that this browser owns it, and go to where it is shown.
  async function uploadDataset(file, purpose, key) {
    const options = new URLSearchParams({ name: file.name, language: navigator.language });
    const parent = purpose === "new-rows" ? pca.datasetId() : null;
    if (parent) {
      options.set("new_rows", 1);
      options.set("like", parent);
      pca.rememberProjection();
    }
    const repeats = purpose === "repeat" ? pca.viewToRepeat() : undefined;
    if (repeats) options.set("like", repeats.id);

    const reply = await pca.api("POST", `/datasets?${options}`, key, file);
    if (reply.id) {
      const token = reply.owner_token;
      pca.remember({ name: file.name, token, at: Date.now(), ids: [reply.id], parent, repeats });
    }
    await pca.nameProjectors();

    // A file that needs correcting is opened at once, unless that would close an analysis.
    const isAnalysisOpen = !!$("#export");
    if (reply.error && (!reply.id || isAnalysisOpen)) {
      const link = reply.id ? { address: pca.pageOf(reply), text: "Correct how it is read" } : null;
      pca.alert(`${file.name}: ${reply.error}`, link);
    } else if (repeats) {
      await pca.repeat(reply.id);
    } else if (!parent) {
      await pca.go(pca.pageOf(reply));
    } else if (parent === pca.datasetId()) {
      pca.change({ rows: reply.id, sample: null, sample_is_new: null });
    }
  }

  pca.upload = async (file, purpose) => {
    const limit = +document.body.dataset.limit;
    pca.alert(null);
    if (file.size > limit) {
      pca.alert(`${file.name} is larger than this server's limit of ${(limit / 1e6).toLocaleString("en")} MB.`);
    } else if (purpose === "sample-sheet") {
      await pca.readAgain("POST", "sample-sheet", file);
    } else {
      const key = await uploadKey();
      if (key !== null) await uploadDataset(file, purpose, key);
    }
  };
}
