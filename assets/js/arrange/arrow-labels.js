// Moves each arrow's or level's label to its best place, once Plotly has drawn the points and their labels.
// Plotly would hide a label whose tip lies in a cloud of points. Here it gets a leader line out of the cloud.
{
  const LINE_HEIGHT = 1.1; // ems
  const DEFAULT_RADIUS = 3; // pixels, for a chart whose samples have no markers
  const LEADER_STYLE = "fill: none; stroke: rgb(86, 98, 115); stroke-width: 0.8px; stroke-dasharray: 1.5, 1.5";

  // Return the places at which a label may be broken into two lines: before a bracket, such as the one
  // around its units of measurement, and at the space nearest to its middle.
  function cutsOf(text) {
    const words = text.textContent;
    const starts = [...words.matchAll(/ /g)].map(({ index }) => index + 1);
    const offCentre = (cut) => Math.abs(2 * cut - words.length);
    const [middle] = starts.toSorted((a, b) => offCentre(a) - offCentre(b));
    const bracket = starts.find((cut) => "([".includes(words[cut]));
    return [...new Set([bracket, middle])].filter((cut) => cut !== undefined && cut < text.getNumberOfChars());
  }

  // Return a label's `ownBox`, its `cuts`, and its `shapes`: its half width and half height on one line,
  // and then on two lines for each cut.
  function measured(text) {
    const ownBox = text.getBBox();
    const cuts = cutsOf(text);
    const shapes = [[ownBox.width / 2 + 1, ownBox.height / 2]];
    for (const cut of cuts) {
      const firstLine = text.getSubStringLength(0, cut);
      shapes.push([Math.max(firstLine, ownBox.width - firstLine) / 2 + 1, ownBox.height]);
    }
    return { text, ownBox, shapes, cuts };
  }

  // Break a label into two lines that are centred on `x`.
  function breakLine(text, cut, x) {
    const words = text.textContent;
    const line = (part, dy) => pca.svgElement("tspan", { x, dy: `${dy}em`, "text-anchor": "middle" }, part);
    text.replaceChildren(line(words.slice(0, cut), -LINE_HEIGHT / 2), line(words.slice(cut), LINE_HEIGHT));
  }

  // Move a label to its place and draw its leader line, or hide the label if it has no place.
  function move({ text, ownBox, cuts, tip }, place) {
    const group = text.parentNode;
    group.style.visibility = place ? "" : "hidden";
    if (!place) return;
    const middle = ownBox.x + ownBox.width / 2;
    group.setAttribute("transform", `translate(${place.x - middle},${place.y - ownBox.y - ownBox.height / 2})`);
    if (place.shape > 0) breakLine(text, cuts[place.shape - 1], middle);
    if (place.leader.length) {
      const attributes = { class: "arrow-leader", d: `M${tip}L${place.end}`, style: LEADER_STYLE };
      group.parentNode.append(pca.svgElement("path", attributes));
    }
  }

  const isOfArrow = (text) => pca.plotly.metaOfLabel(text)?.arrows;

  // Sort a chart's labels into the arrows' `labels`, which are to be placed, and the `fixed` boxes that
  // they must keep off: the other labels and their markers.
  function sortLabels(texts, { left, top, pixelsOf }) {
    const labels = [];
    const fixed = [];
    for (const text of texts) {
      const box = text.getBoundingClientRect();
      if (!box.width || pca.plotly.isLabelDropped(text)) continue;
      const point = pca.plotly.pointOfLabel(text);
      const [x, y] = pixelsOf(point);
      const radius = pca.plotly.radiusOf(point);
      if (isOfArrow(text)) {
        const hasShaft = pca.plotly.metaOfLabel(text).shafts;
        labels.push({ ...measured(text), tip: [x, y], reach: radius, hasShaft });
      } else {
        const reach = radius + 1;
        fixed.push(
          { left: box.left - left, right: box.right - left, top: box.top - top, bottom: box.bottom - top },
          { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach },
        );
      }
    }
    return { labels, fixed };
  }

  // Place the labels of a chart's arrows, and return how many points they still lie over.
  pca.placeArrowLabels = (chart) => {
    for (const leader of chart.querySelectorAll(".arrow-leader")) leader.remove();
    if (!chart.data.some(({ meta }) => meta?.arrows)) return 0;
    const texts = [...chart.querySelectorAll(pca.plotly.PARTS.pointLabel)];
    // Labels that were broken last time are put on one line again.
    for (const text of texts.filter(isOfArrow)) text.replaceChildren(text.textContent);

    const axes = pca.plotly.axes(chart);
    const { labels, fixed } = sortLabels(texts, axes);
    const samples = pca.plotly.pointsOf(chart, (trace) => trace.hovertext && !trace.meta?.arrows);
    const places = pca.placeLabels(labels, {
      width: axes.width,
      height: axes.height,
      origin: axes.pixelsOf({ x: 0, y: 0 }),
      spots: samples.map(axes.pixelsOf),
      radius: pca.plotly.radiusOf(samples[0] ?? {}) ?? DEFAULT_RADIUS,
      fixed,
    });
    for (const [index, label] of labels.entries()) move(label, places[index]);
    return places.reduce((sum, place) => sum + (place?.covered ?? 0), 0);
  };
}
