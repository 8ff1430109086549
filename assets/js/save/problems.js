// Finds what the user should know before saving a figure: text that overlaps, is cut off or is left out.
{
  const ALLOWED_OVERLAP = 2.5; // pixels, since a text's box is larger than its letters

  function isShown(text) {
    if (pca.plotly.isLabelDropped(text) || !text.getBoundingClientRect().width) return false;
    return getComputedStyle(text).visibility !== "hidden";
  }

  // Return the texts in a chart that match a selector and can be seen.
  pca.shownTexts = (chart, selector) => [...chart.querySelectorAll(selector)].filter(isShown);

  function isSlanted(text) {
    const { a: cosine, b: sine } = text.getCTM();
    return Math.abs(cosine * sine) > 0.01;
  }

  function isCutOff(box, frame) {
    const isCutAtSide = box.left < frame.left - 1 || box.right > frame.right + 1;
    return isCutAtSide || box.top < frame.top - 2 || box.bottom > frame.bottom + 2;
  }

  function overlap(a, b) {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return across > ALLOWED_OVERLAP && down > ALLOWED_OVERLAP;
  }

  // Return true if any text overlaps another or is cut off. Slanted text is passed over, since its box is
  // mostly empty.
  function isCrowded(drawn) {
    const frame = drawn.getBoundingClientRect();
    const texts = pca.shownTexts(drawn, "text").filter((text) => !isSlanted(text));
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const overlapsEarlier = (box, index) => boxes.slice(0, index).some((other) => overlap(box, other));
    return boxes.some((box, index) => isCutOff(box, frame) || overlapsEarlier(box, index));
  }

  // Return the warning for a chart as it is `drawn` for paper, or "" if all is well. `covered` is the number
  // of points that lie under labels.
  pca.problemsOf = (drawn, onScreen, covered) => {
    const labelCount = (chart) => pca.shownTexts(chart, pca.plotly.PARTS.pointLabel).length;
    const lost = labelCount(onScreen) - labelCount(drawn);
    const problems = [];
    if (isCrowded(drawn)) problems.push("Some text overlaps or is cut off.");
    if (lost === 1) problems.push("1 label has no room.");
    if (lost > 1) problems.push(`${lost} labels have no room.`);
    if (covered > 0) problems.push("Some labels lie over points.");
    if (problems.length) problems.push("A larger figure or a smaller font would help.");
    return problems.join(" ");
  };
}
