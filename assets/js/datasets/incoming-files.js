// The three ways in which a file comes in: it is chosen, dropped or pasted.
{
  // Upload the first of several files, and say that the others were passed over.
  async function uploadFirst([file, ...others], purpose) {
    await pca.upload(file, purpose);
    if (!others.length || !$("#alert").hidden) return;
    const names = others.map(({ name }) => name).join(", ");
    const sentences = [`One file is read at a time: ${file.name}, but not ${names}.`];
    if (purpose === "dataset") {
      sentences.push("A sample sheet is added on the Data tab, and new rows on the Samples tab.");
    }
    pca.alert(sentences.join(" "));
  }

  // The events are caught on their way down, so that dcc.Input does not take the file's name for typed text.
  function onChosen(event) {
    const { type, name: purpose, files } = event.target;
    if (type !== "file") return;
    event.stopPropagation();
    if (event.type !== "change" || !files[0]) return;
    if (event.target.closest(".panel")) pca.closePopover();
    pca.upload(files[0], purpose);
    // Otherwise, choosing the same file again would be no change.
    event.target.value = "";
  }
  for (const type of ["input", "change"]) document.addEventListener(type, onChosen, true);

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

  // Pasting works only on the start page, so that a stray paste elsewhere uploads nothing.
  document.addEventListener("paste", ({ clipboardData }) => {
    if (!$("#drop-zone") || $("dialog[open]")) return;
    const text = clipboardData.getData("text/plain");
    // A spreadsheet offers a picture of its cells as a file, as well as their text.
    const isCells = /[\t\n]/.test(text);
    if (clipboardData.files.length && !isCells) uploadFirst([...clipboardData.files], "dataset");
    else if (text) uploadFirst([new File([text], "Pasted cells")], "dataset");
  });
}
