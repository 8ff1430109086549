// Advice, intervals and the interpretation, which the first plot does not wait for.
{
  let lacking = false; // whether the page was drawn without them
  let partial = false; // and without most of its components

  const interpreting = () => !!$("#interpretation")?.open;

  function ask() {
    document.body.classList.add("advising");
    setProps("late-request", { data: { ...pca.request(), interpret: interpreting(), partial } });
  }

  pca.askLateParts = (status) => {
    lacking = !!status.late;
    partial = !!status.partial;
    const wanted = document.body.classList.toggle("advising", lacking || interpreting());
    if (wanted) setTimeout(() => pca.isCurrent(status) && ask(), 50);
  };

  pca.interpretAgain = () => void (interpreting() && ask());

  pca.showLateParts = (late) => {
    if (!pca.isCurrent(late)) return;
    for (const [id, props] of late.parts ?? []) setProps(id, props);
    setTimeout(pca.offerK);
    pca.keepPage();
    pca.progress("late", late.awaited ? late.pending : null);
    const redraw = lacking && !!late.redraw;
    document.body.classList.toggle("advising", !!late.pending || redraw);
    if (late.alert) pca.alert(late.alert);
    if (late.pending) setTimeout(() => pca.isCurrent(late) && ask(), 250);
    else if (redraw) pca.redraw();
  };

  pca.whenOpened("interpretation", ask);
}
