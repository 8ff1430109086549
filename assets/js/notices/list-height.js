// A new page comes without its checks. Until they follow, the list of things to know keeps the height that it
// had, so that the charts do not move up and then down again.

// Note the list's height for the style sheet. `shownPath` is the path of the page on the screen, if any.
pca.holdListHeight = (shownPath) => {
  const isSameFile = shownPath === pca.path() || pca.readingsOf(pca.datasetId()).some((id) => shownPath === `/d/${id}`);
  const height = isSameFile ? ($("#to-know")?.getBoundingClientRect().height ?? 0) : 0;
  $("#notices")?.style.setProperty("--held-height", `${height}px`);
};
