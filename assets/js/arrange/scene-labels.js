// Plotly does not keep the labels of a 3D chart apart. Of two labels that overlap, this hides the later.
{
  const ALLOWED_OVERLAP = 2; // pixels, at the top and bottom of a label

  function overlap(a, b) {
    const meetAcross = a.left < b.right && b.left < a.right;
    return meetAcross && a.top + ALLOWED_OVERLAP < b.bottom && b.top + ALLOWED_OVERLAP < a.bottom;
  }

  pca.declutter = (chart) => {
    if (!chart.layout.meta.turns) return;
    const labels = [...chart.querySelectorAll(pca.plotly.PARTS.sceneLabel)];
    labels.sort((a, b) => a.dataset.index - b.dataset.index);
    // All are measured before any is changed, so that the browser lays the page out only once.
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const kept = [];
    for (const [index, box] of boxes.entries()) {
      const isCovered = kept.some((other) => overlap(box, other));
      labels[index].style.visibility = isCovered ? "hidden" : "";
      if (!isCovered) kept.push(box);
    }
  };
}
