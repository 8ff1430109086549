// The buttons of the line about the reading, and of the list of things to know. callbacks/notices.py calls these.
{
  const BUTTONS = ":is(#reading-summary, #to-know) .buttons button";

  // Return the control that takes the focus when a notice has gone: the next one's button, or the open tab.
  pca.nextAfterNotice = () => $("#foremost button") ?? $(".tabs [aria-current=page]");

  // Take the line about the reading away for good. The file is not read again, and the link stays as it is.
  pca.acceptReading = (_clicks, dataset) => {
    pca.noteReading(JSON.parse(dataset), { accepted: true });
    pca.nextAfterNotice().focus({ preventScroll: true });
    setProps("reading-summary", { children: null });
    // A page that is on its way still has the line.
    if (pca.isBusy("page")) pca.redraw();
    else pca.keepPage(true);
  };

  async function readAgain(changes) {
    $("#notices").ariaBusy = "true";
    await pca.readAgain("POST", "readings", changes);
    $("#notices").ariaBusy = null;
  }

  // Have the file read again as an answer says. The list stays on the screen until the new reading's page
  // comes, and takes no further answer meanwhile. This returns no promise, so that Dash does not wait.
  pca.answer = (_clicks, answer) => {
    const { dataset, changes } = JSON.parse(answer);
    if (dataset === pca.datasetId() && !$("#notices").ariaBusy) readAgain(changes);
  };

  // The next item moves under the pointer and takes the focus, so the second half of a double click, or a
  // key that is held down, would answer what the user has not read.
  function ignoreRepeat(event) {
    const isRepeat = event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
    if (!isRepeat || !event.target.closest(BUTTONS)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, ignoreRepeat, true);

  // The open list would cover what its button has changed.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#more-to-know-panel button")) pca.closePopover();
  });
}
