// The Save dialog. What it previews is the very drawing that is saved.
{
  // These fields are kept for the next figure, so that a paper's figures match.
  const REMEMBERED = ["preset", "width", "height", "font", "legend", "format"];
  // A figure for a column is as tall as its contents need. The search for that height starts at
  // START_MM, and goes no further than a page.
  const START_MM = 150;
  const PAGE_MM = 240;
  const TYPING_PAUSE_MS = 200;
  // A file's name loses the same extensions as in the server's exports.
  const EXTENSIONS = new RegExp(document.body.dataset.extensions, "i");

  const dialog = $("#save-dialog");
  const form = dialog.querySelector("form");
  const preview = $("#save-preview img");
  const titles = new Map(); // the title that was typed for each dataset's chart
  let chartId;
  let serial = 0; // the number of the latest drawing; earlier ones are given up
  let drawing = Promise.resolve(); // resolves to the latest SVG, as a file

  const titleKey = () => `${pca.datasetId()} ${chartId}`;

  // Fill in the size of the chosen preset. Its value is a width, a font and, if that is fixed, a height.
  function usePreset() {
    if (!form.preset.value) return;
    const [width, font, height = START_MM] = form.preset.value.split(",");
    form.width.value = width;
    form.font.value = font;
    form.height.value = height;
  }

  function drawAtHeight(chart, height) {
    return pca.drawFigure(chart, {
      title: form.heading.value,
      caption: form.caption.checked,
      legend: form.legend.value,
      width: +form.width.value,
      height,
      font: +form.font.value,
    });
  }

  // Draw a chart at the height that suits it. Ticks and legends change with the height, so finding it may
  // take a few tries.
  async function drawAtBestHeight(chart, number) {
    let height = START_MM;
    let figure = await drawAtHeight(chart, height);
    for (let tries = 0; tries < 3 && number === serial; tries++) {
      const better = Math.min(Math.max(Math.ceil(figure.bestHeight ?? PAGE_MM), +form.height.min), PAGE_MM);
      if (Math.abs(better - height) <= 1) break;
      height = better;
      figure = await drawAtHeight(chart, height);
    }
    if (number === serial) form.height.value = height;
    return figure;
  }

  // Draw a chart as the form asks. Resolves to its `svg`, if there is one, and any `problem`.
  async function drawAsAsked(chart, number) {
    const wrong = form.querySelector(":invalid");
    if (wrong) {
      const label = wrong.closest("label").textContent.trim();
      return { problem: `${label} must be from ${wrong.min} to ${wrong.max}.` };
    }
    const isHeightFree = form.preset.value.split(",").length === 2;
    return isHeightFree ? drawAtBestHeight(chart, number) : drawAtHeight(chart, +form.height.value);
  }

  // Draw the figure into the preview and onto the sheet for printing. Resolves to it as an SVG file, or to
  // null if it cannot be drawn or is no longer wanted.
  async function showFigure(number) {
    if (number !== serial || !dialog.open) return null;
    const { svg, problem } = await drawAsAsked(pca.chart(chartId), number);
    if (number !== serial) return null;
    form.problem.value = problem;
    if (!svg || !dialog.open) return null;
    const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
    URL.revokeObjectURL(preview.src);
    preview.src = URL.createObjectURL(file);
    await preview.decode();
    const size = `${svg.getAttribute("width")} ${svg.getAttribute("height")}`;
    $("#print-sheet").replaceChildren(pca.element("style", {}, `@page { size: ${size}; margin: 0; }`), svg);
    return file;
  }

  // Draw the figure again after a pause. Drawings run one at a time, and a run of keystrokes makes only one.
  function redraw(pause = 0) {
    serial += 1;
    const number = serial;
    dialog.ariaBusy = true;
    drawing = Promise.all([drawing, pca.pause(pause)])
      .then(() => showFigure(number))
      .catch(() => {
        form.problem.value = "This browser could not draw the figure.";
      })
      .finally(() => {
        if (number === serial) dialog.ariaBusy = false;
      });
  }

  // Fill in the form with what was chosen last, and show only the fields that apply to this chart.
  function prepareForm(chart) {
    const hasCaption = form.caption.checked;
    form.reset();
    form.caption.checked = hasCaption;
    form.heading.value = titles.get(titleKey()) ?? "";
    const remembered = JSON.parse(pca.storage.get("pca-figure") ?? "{}");
    for (const [name, value] of Object.entries(remembered)) form[name].value = value;
    usePreset();
    form.legend.closest("label").hidden = !pca.hasLegend(chart);
    form.caption.closest("label").hidden = !chart.layout.meta.caption;
    $("#save-colours").hidden = !chart.data.some(({ customdata }) => customdata);
    $("#save-pdf").hidden = form.format.value !== "pdf";
  }

  // Open the dialog for the chart whose id is given in JSON.
  pca.saveChart = async (_clicks, id) => {
    if (!(await pca.pageInForce())) return;
    const chart = pca.chart(JSON.parse(id));
    if (!chart?.layout) return; // The chart is not drawn yet.
    chartId = JSON.parse(id);
    prepareForm(chart);
    preview.removeAttribute("src");
    dialog.showModal();
    redraw();
  };

  form.oninput = ({ target }) => {
    if (target === form.preset) {
      usePreset();
      if (form.preset.value) form.legend.value = form.preset.selectedOptions[0].dataset.legend;
    } else if (target.type === "number") {
      form.preset.value = "";
    }
    $("#save-pdf").hidden = form.format.value !== "pdf";
    if (form.checkValidity()) {
      const fields = Object.fromEntries(REMEMBERED.map((name) => [name, form[name].value]));
      pca.storage.set("pca-figure", JSON.stringify(fields));
    }
    titles.set(titleKey(), form.heading.value);
    if (target !== form.format) redraw(TYPING_PAUSE_MS);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const file = await drawing;
    if (!file) return;
    const name = `${$("h1").textContent.replace(EXTENSIONS, "")}-${chartId}`;
    const [kind, dpi] = form.format.value.split("-");
    if (kind === "svg") pca.download(file, `${name}.svg`);
    else if (kind === "pdf") printAs(name);
    else await savePng(name, +dpi);
  };

  async function savePng(name, dpi) {
    const png = await pca.pngOf(preview, +form.width.value, +form.height.value, dpi);
    if (png) pca.download(png, `${name}.png`);
    else form.problem.value = "This browser cannot make so large a PNG. Choose 300 dpi, a smaller size or SVG.";
  }

  // Open the print window. The browser's own PDF is in vectors, and holds the fonts of whatever script the
  // labels are in. It takes its file name from the document's title.
  function printAs(name) {
    const title = document.title;
    document.title = name;
    addEventListener("afterprint", () => Object.assign(document, { title }), { once: true });
    print();
  }

  dialog.onclose = () => $("#print-sheet").replaceChildren();
}
