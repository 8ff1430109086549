// Fetches the checks, the advice, the intervals and the interpretation, which the first plot does not wait for.
{
  const FIRST_ASK_MS = 50;
  const ASK_AGAIN_MS = 250; // while the server is still computing

  let isLacking = false; // whether the tab was drawn without its late parts
  let isPartial = false; // whether it was drawn from only its first few components
  let isChecking = false; // whether the list of things to know lacks the checks

  const isInterpreting = () => pca.isPopoverOpen("interpretation");

  function ask() {
    document.body.classList.add("advising");
    const wanted = { interpret: isInterpreting(), partial: isPartial, lacking: isLacking, checking: isChecking };
    setProps("late-request", { data: { ...pca.request(), ...wanted } });
  }

  // Ask after a delay, unless the page that `answer` belongs to has been left by then.
  function askLater(answer, delay) {
    setTimeout(() => {
      if (pca.isCurrent(answer)) ask();
    }, delay);
  }

  // Ask for the late parts of a page that has just been drawn, if it needs any.
  pca.askLateParts = (status) => {
    isLacking = !!status.lacking;
    isPartial = !!status.partial;
    isChecking = !!status.checking;
    const isWanted = status.late || isInterpreting();
    document.body.classList.toggle("advising", !!isWanted);
    if (isWanted) askLater(status, FIRST_ASK_MS);
  };

  pca.interpretAgain = () => {
    if (isInterpreting()) ask();
  };

  // Put the parts that have come into their places. Then ask for the rest, or have the page drawn again.
  pca.showLateParts = (late) => {
    if (!pca.isCurrent(late)) return;
    for (const [id, props] of late.parts ?? []) setProps(id, props);
    setTimeout(pca.offerK);
    pca.keepPage();
    pca.progress("late", late.awaited ? late.pending : null);
    isChecking = late.checking ?? isChecking;
    const needsRedraw = isLacking && !!late.redraw;
    const isPending = !!(late.pending || late.checking);
    document.body.classList.toggle("advising", isPending || needsRedraw);
    if (late.alert) pca.alert(late.alert);
    if (needsRedraw) pca.redraw();
    else if (isPending) askLater(late, ASK_AGAIN_MS);
  };

  pca.whenOpened("interpretation", ask);
}
