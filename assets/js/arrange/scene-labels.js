// In space Plotly does not keep labels apart, so of two that overlap the later is hidden.
pca.declutter = (chart) => {
  if (!chart.layout.meta.turns) return;
  const kept = [];
  const labels = [...chart.querySelectorAll(".annotation-scene")].sort((a, b) => a.dataset.index - b.dataset.index);
  for (const [label, box] of labels.map((label) => [label, label.getBoundingClientRect()])) {
    const clash = kept.some((b) => box.left < b.right && b.left < box.right && box.top + 2 < b.bottom && b.top + 2 < box.bottom);
    label.style.visibility = clash ? "hidden" : "";
    if (!clash) kept.push(box);
  }
};
