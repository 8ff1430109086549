// The Save dialog. What it previews is the very drawing that is saved.
{
  const REMEMBERED = ["preset", "width", "height", "font", "legend", "format"]; // so that a paper's figures match
  const [START_MM, PAGE_MM] = [150, 240]; // a column's figure is as tall as its contents need, up to a page
  const EXTENSIONS = new RegExp(document.body.dataset.extensions, "i"); // those that the server's exports drop
  const dialog = $("#save-dialog");
  const form = dialog.querySelector("form");
  const preview = $("#save-preview img");
  const titles = new Map(); // by dataset and chart
  let chartId;
  let serial = 0;
  let drawing = Promise.resolve(); // resolves to the latest SVG, as a file

  const titleKey = () => `${pca.datasetId()} ${chartId}`;

  function usePreset() {
    if (!form.preset.value) return;
    const [width, font, height = START_MM] = form.preset.value.split(",");
    [form.width.value, form.font.value, form.height.value] = [width, font, height];
  }

  async function drawn(chart, number) {
    const wrong = form.querySelector(":invalid");
    if (wrong) return { problem: `${wrong.closest("label").textContent.trim()} must be from ${wrong.min} to ${wrong.max}.` };
    const words = { title: form.heading.value, caption: form.caption.checked, legend: form.legend.value };
    const at = (height) => pca.drawFigure(chart, { ...words, width: +form.width.value, height, font: +form.font.value });
    if (form.preset.value.split(",").length !== 2) return at(+form.height.value);
    // Ticks and legends change with the height, so the best one may take a few tries.
    let [height, found] = [START_MM, await at(START_MM)];
    for (let tries = 0; tries < 3 && number === serial; tries++) {
      const better = Math.min(Math.max(Math.ceil(found.bestHeight ?? PAGE_MM), +form.height.min), PAGE_MM);
      if (Math.abs(better - height) <= 1) break;
      [height, found] = [better, await at(better)];
    }
    if (number === serial) form.height.value = height;
    return found;
  }

  async function draw(number) {
    const chart = pca.chart(chartId);
    if (number !== serial || !dialog.open) return null;
    const { svg, problem } = await drawn(chart, number);
    if (number !== serial) return null;
    form.problem.value = problem;
    if (!svg || !dialog.open) return null;
    const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
    URL.revokeObjectURL(preview.src);
    preview.src = URL.createObjectURL(file);
    await preview.decode();
    const size = ["width", "height"].map((name) => svg.getAttribute(name)).join(" ");
    const page = Object.assign(document.createElement("style"), { textContent: `@page { size: ${size}; margin: 0; }` });
    $("#print-sheet").replaceChildren(page, svg);
    return file;
  }

  // One at a time, and only the latest of a run of keystrokes.
  function redraw(pause = 0) {
    const number = ++serial;
    dialog.ariaBusy = true;
    drawing = Promise.all([drawing, new Promise((resolve) => setTimeout(resolve, pause))])
      .then(() => draw(number))
      .catch(() => {
        form.problem.value = "This browser could not draw the figure.";
      })
      .finally(() => {
        if (number === serial) dialog.ariaBusy = false;
      });
  }

  pca.saveChart = async (_clicks, which) => {
    if (!(await pca.pageInForce())) return;
    const chart = pca.chart(JSON.parse(which));
    if (!chart?.layout) return; // it is not drawn yet
    chartId = JSON.parse(which);
    const { checked } = form.caption;
    form.reset();
    [form.heading.value, form.caption.checked] = [titles.get(titleKey()) ?? "", checked];
    for (const [name, value] of Object.entries(JSON.parse(pca.storage.get("pca-figure") ?? "{}"))) form[name].value = value;
    usePreset();
    form.legend.closest("label").hidden = !pca.hasLegend(chart);
    form.caption.closest("label").hidden = !chart.layout.meta.caption;
    $("#save-colours").hidden = !chart.data.some(({ customdata }) => customdata);
    $("#save-pdf").hidden = form.format.value !== "pdf";
    preview.removeAttribute("src");
    dialog.showModal();
    redraw();
  };

  form.oninput = ({ target }) => {
    if (target === form.preset) {
      usePreset();
      if (form.preset.value) form.legend.value = form.preset.selectedOptions[0].dataset.legend;
    } else if (target.type === "number") form.preset.value = "";
    $("#save-pdf").hidden = form.format.value !== "pdf";
    if (form.checkValidity()) pca.storage.set("pca-figure", JSON.stringify(Object.fromEntries(REMEMBERED.map((name) => [name, form[name].value]))));
    titles.set(titleKey(), form.heading.value);
    if (target !== form.format) redraw(200);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const file = await drawing;
    if (!file) return;
    const name = `${$("h1").textContent.replace(EXTENSIONS, "")}-${chartId}`;
    const [kind, dpi] = form.format.value.split("-");
    if (kind === "svg") return pca.download(file, `${name}.svg`);
    if (kind === "pdf") return printAs(name);
    const png = await pca.pngOf(preview, +form.width.value, +form.height.value, +dpi);
    if (png) pca.download(png, `${name}.png`);
    else form.problem.value = "This browser cannot make so large a PNG. Choose 300 dpi, a smaller size or SVG.";
  };

  // The browser's own PDF is in vectors, and holds the fonts of whatever script the labels are in.
  function printAs(name) {
    const title = document.title;
    document.title = name; // it names the file
    addEventListener("afterprint", () => Object.assign(document, { title }), { once: true });
    print();
  }

  dialog.onclose = () => $("#print-sheet").replaceChildren();
}
