// Moves each arrow's or level's label to its best place, once Plotly has drawn the points and their labels.
// Plotly would hide a label whose tip lies in a cloud; here it gets a leader line out of it.
{
  const LINE = 1.1; // ems

  // On one line; then on two, broken before a unit in brackets, or near the middle.
  function measured(text) {
    const [own, words] = [text.getBBox(), text.textContent];
    const spaces = [...words.matchAll(/ /g)].map(({ index }) => index + 1);
    const [middle] = spaces.toSorted((a, b) => Math.abs(2 * a - words.length) - Math.abs(2 * b - words.length));
    const cuts = [...new Set([spaces.find((cut) => "([".includes(words[cut])), middle])].filter((cut) => cut < text.getNumberOfChars());
    const widths = cuts.map((cut) => text.getSubStringLength(0, cut)).map((first) => Math.max(first, own.width - first));
    const shapes = [[own.width / 2 + 1, own.height / 2], ...widths.map((width) => [width / 2 + 1, own.height])];
    return { text, own, shapes, cuts };
  }

  function move({ text, own, cuts, tip }, place) {
    const [label, x] = [text.parentNode, own.x + own.width / 2];
    label.style.visibility = place ? "" : "hidden";
    if (!place) return;
    label.setAttribute("transform", `translate(${place.x - x},${place.y - own.y - own.height / 2})`);
    if (place.shape) {
      const lines = [text.textContent.slice(0, cuts[place.shape - 1]), text.textContent.slice(cuts[place.shape - 1])];
      text.replaceChildren(...lines.map((line, index) => pca.svgElement("tspan", { x, dy: `${index ? LINE : -LINE / 2}em`, "text-anchor": "middle" }, line)));
    }
    const style = "fill: none; stroke: rgb(86, 98, 115); stroke-width: 0.8px; stroke-dasharray: 1.5, 1.5";
    if (place.leader.length) label.parentNode.append(pca.svgElement("path", { class: "arrow-leader", d: `M${tip}L${place.end}`, style }));
  }

  // Returns how many points the labels still lie over.
  pca.placeArrowLabels = (chart) => {
    for (const leader of chart.querySelectorAll(".arrow-leader")) leader.remove();
    if (!chart.data.some(({ meta }) => meta?.arrows)) return 0;
    const metaOf = (text) => text.closest(".trace").__data__[0].trace.meta;
    const isArrow = (text) => metaOf(text)?.arrows;
    const texts = [...chart.querySelectorAll(".textpoint text")];
    for (const text of texts.filter(isArrow)) text.replaceChildren(text.textContent);
    const { xaxis, yaxis } = chart._fullLayout;
    const at = ({ x, y }) => [xaxis.c2p(x), yaxis.c2p(y)];
    const frame = chart.querySelector(".main-svg").getBoundingClientRect();
    const [left, top] = [frame.left + xaxis._offset, frame.top + yaxis._offset];
    const [labels, fixed] = [[], []];
    for (const text of texts) {
      const [box, point] = [text.getBoundingClientRect(), text.parentNode.__data__];
      const [[x, y], reach] = [at(point), point.mrc + 1];
      if (!box.width || text.parentNode.style.display === "none") continue; // WebKit gives a hidden label a box
      if (isArrow(text)) labels.push({ ...measured(text), tip: [x, y], reach: point.mrc, hasShaft: metaOf(text).shafts });
      else fixed.push({ left: box.left - left, right: box.right - left, top: box.top - top, bottom: box.bottom - top }, { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach });
    }
    const samples = chart.calcdata.filter(([{ trace }]) => trace.visible === true && trace.hovertext && !trace.meta?.arrows).flat();
    const plot = { width: xaxis._length, height: yaxis._length, origin: at({ x: 0, y: 0 }) };
    const places = pca.placeLabels(labels, { ...plot, spots: samples.map(at), radius: samples[0]?.mrc ?? 3, fixed });
    for (const [index, label] of labels.entries()) move(label, places[index]);
    return places.reduce((sum, place) => sum + (place?.covered ?? 0), 0);
  };
}
