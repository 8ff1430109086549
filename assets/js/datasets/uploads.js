// Files on their way in: chosen, dropped or pasted.
{
  pca.pageOf = ({ id, url }) => `/d/${id}${new URL(url).search}`;

  function askForKey(reason) {
    const dialog = $("#key-dialog");
    $("#key-reason").textContent = reason;
    $("#key").value = dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue && $("#key").value.trim());
    });
  }

  // The key, "" where none is needed, or null if the user gave up.
  async function uploadKey() {
    let key = pca.storage.get("pca-key") ?? "";
    for (;;) {
      const { status, error } = await pca.api("GET", "/upload-key", key);
      if (status !== 401) break;
      key = await askForKey(error);
      if (!key) return null;
    }
    if (key) pca.storage.set("pca-key", key);
    return key;
  }

  async function upload(file, purpose) {
    const limit = +document.body.dataset.limit;
    pca.alert(null);
    if (file.size > limit) {
      return pca.alert(`${file.name} is larger than this server's limit of ${(limit / 1e6).toLocaleString("en")} MB.`);
    }
    if (purpose === "sample-sheet") return pca.readAgain("POST", "sample-sheet", file);
    const key = await uploadKey();
    if (key === null) return;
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
    if (reply.id) pca.remember({ name: file.name, token: reply.owner_token, at: Date.now(), ids: [reply.id], parent, repeats });
    await pca.nameProjectors();
    if (reply.error && (!reply.id || $("#export"))) {
      // An analysis is open, and stays so.
      pca.alert(`${file.name}: ${reply.error}`, reply.id && { address: pca.pageOf(reply), text: "Correct how it is read" });
    } else if (repeats) await pca.repeat(reply.id);
    else if (!parent) await pca.go(pca.pageOf(reply));
    else if (parent === pca.datasetId()) pca.change({ rows: reply.id, sample: null, sample_is_new: null });
  }

  async function uploadFirst([file, ...others], purpose) {
    await upload(file, purpose);
    if (!others.length || !$("#alert").hidden) return;
    const advice = purpose === "dataset" ? " A sample sheet is added on the Data tab, and new rows on the Samples tab." : "";
    pca.alert(`One file is read at a time: ${file.name}, but not ${others.map(({ name }) => name).join(", ")}.${advice}`);
  }

  // Caught on its way down, so that dcc.Input does not take the file's name for typed text.
  function chosen(event) {
    const { type, name, files } = event.target;
    if (type !== "file") return;
    event.stopPropagation();
    if (event.type !== "change" || !files[0]) return;
    event.target.closest(".popover")?.removeAttribute("open");
    upload(files[0], name);
    event.target.value = ""; // or the same file could not be chosen again
  }
  for (const type of ["input", "change"]) document.addEventListener(type, chosen, true);

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const purpose = event.target.closest?.("#sample-sheet-card") ? "sample-sheet" : "dataset";
    uploadFirst([...event.dataTransfer.files], purpose);
  });

  // Only on the start page, so that a stray paste elsewhere uploads nothing.
  document.addEventListener("paste", ({ clipboardData }) => {
    if (!$("#drop-zone") || $("dialog[open]")) return;
    // A spreadsheet offers a picture of the cells as well as their text.
    const text = clipboardData.getData("text/plain");
    const files = /[\t\n]/.test(text) ? [] : [...clipboardData.files];
    if (files.length || text) uploadFirst(files.length ? files : [new File([text], "Pasted cells")], "dataset");
  });
}
