// Getting things out: the link, the server's files, and charts as pictures.
{
  pca.copy = async (address, place) => {
    const [link, status] = [$(`#${place}-link`), $(`#${place}-status`)];
    link.textContent = address;
    try {
      await navigator.clipboard.writeText(address);
      status.textContent = "Link copied.";
    } catch {
      // Browsers offer that clipboard only over HTTPS and on this computer.
      getSelection().selectAllChildren(link);
      status.textContent = document.execCommand("copy") ? "Link copied." : "Copy this link:";
    }
  };
  pca.whenOpened("share", () => pca.copy(pca.link(), "share"));

  pca.rememberDecimal = (mark) => {
    pca.storage.set("pca-decimal", mark);
    if (!pca.isBusy("page")) pca.keepPage();
  };

  pca.export = async (_clicks, file, mark) => {
    const decimal = mark || ((1.5).toLocaleString().includes(",") ? "," : ".");
    const url = `${pca.prefix}/api/datasets/${pca.datasetId()}/export/${JSON.parse(file)}?${pca.query()}&decimal=${decimal}`;
    const slow = setTimeout(() => pca.progress("export", { doing: "Preparing the export" }), 400);
    try {
      const reply = await pca.retryWhileBusy(() => fetch(url));
      if (!reply.ok) return pca.alert((await reply.json()).error);
      const href = URL.createObjectURL(await reply.blob());
      const download = decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]);
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    } catch {
      pca.alert(pca.UNREACHABLE);
    } finally {
      clearTimeout(slow);
      pca.progress("export", null);
    }
  };

  const asPlotlyText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%{", "&#37;{");

  pca.saveChart = async (_clicks, which) => {
    const { chart: id, format } = JSON.parse(which);
    const chart = pca.chart(id);
    const layout = JSON.parse(JSON.stringify(chart.layout));
    const [width, height] = [Math.max(chart.clientWidth, 600), Math.max(chart.clientHeight, 400)];
    const lines = layout.meta.caption.match(new RegExp(`\\S.{0,${Math.floor(width / 6.4)}}(?=\\s|$)`, "g")) ?? [];
    if (lines.length) {
      const text = lines.map(asPlotlyText).join("<br>");
      const place = { xref: "paper", yref: "paper", x: 0, y: 0, xanchor: "left", yanchor: "top", yshift: -50 };
      layout.annotations = [{ text, ...place, showarrow: false, align: "left", font: { size: 10.5, color: "#566273" } }];
      layout.margin = { ...layout.margin, b: 58 + 14 * lines.length };
    }
    for (const label of chart.querySelectorAll(".annotation-scene")) {
      layout.scene.annotations[label.dataset.index].visible = label.style.visibility !== "hidden";
    }
    const scale = format === "png" ? 4 : 1;
    const size = { width, height: height + (lines.length && 14 * lines.length + 14), scale };
    // Plotly enlarges everything but the strokes of arrows.
    const data = chart.data.map((trace) => {
      if (trace.type !== "quiver") return trace;
      const { line, arrowsize } = trace.marker;
      return { ...trace, marker: { ...trace.marker, line: { width: line.width * scale }, arrowsize: Math.max(arrowsize / scale, 0.3) } };
    });
    const name = $("h1").textContent.replace(/\.\w+$/, "");
    await Plotly.downloadImage({ data, layout }, { format, ...size, filename: `${name}-${id}` });
  };
}
