// What only a dataset's owner may do: the functions of callbacks/data_tab.py.
{
  async function asOwner(id, method, route, body) {
    const reply = await pca.api(method, `/datasets/${id}${route}`, pca.tokenOf(id), body);
    if (!reply.error || reply.id) return reply;
    pca.failed(reply.error);
    return null;
  }

  async function readAgain(method, route, body) {
    const id = pca.datasetId();
    const mendsRepeat = !$("#export") || route === "sample-sheet"; // a draft has nothing to export
    let query = pca.query();
    let reply = await asOwner(id, method, `/${route}?${query}`, body);
    if (!reply) return;
    pca.rememberReading(id, reply.id);
    pca.note(id, { correction: reply.id });
    // Such as by the click on a tab that ended the typing.
    while (reply && pca.datasetId() === id && pca.query() !== query) {
      query = pca.query();
      reply = await asOwner(id, "POST", `/readings/${reply.id}?${query}`);
    }
    if (!reply || pca.datasetId() !== id) return;
    const [before, after] = [pca.view(), new URL(reply.url).searchParams].map((view) => view.get("rows"));
    if (after && after !== before) pca.rememberReading(before, after);
    pca.draftFindingFor(reply.id);
    await pca.go(pca.pageOf(reply));
    if (reply.lost.length) pca.alert(reply.lost.join(" "));
    else if (mendsRepeat && !reply.error) pca.offerRepeat(reply.id);
  }

  // One at a time, so that each change builds on the reading that the one before it made.
  let queue = Promise.resolve();
  pca.readAgain = (...request) => {
    const [work, id] = [Symbol(), pca.datasetId()];
    pca.busy(work, true);
    queue = queue
      .then(() => pca.readingsOf(id).includes(pca.datasetId()) && readAgain(...request))
      .finally(() => pca.busy(work, false));
    return queue;
  };

  const reread = (changes) => void pca.readAgain("POST", "readings", changes);
  pca.reread = (_clicks, changes) => reread(JSON.parse(changes));
  pca.setRole = (_clicks, { name }, grids) => reread({ role: name, ticked: grids.flatMap((rows) => rows ?? []).map((row) => row.c1) });
  pca.removeSampleSheet = () => void pca.readAgain("DELETE", "sample-sheet");

  pca.setReading = (sent, id) => {
    const value = id.name === "sample_columns" ? sent : pca.controlValue(sent, id);
    if (id.name === "typed_separator") return reread({ separator: value });
    // A comma between digits may be a decimal comma.
    const codes = () => (value ?? "").split(/;|,(?!\d)/).map((code) => code.trim()).filter(Boolean);
    reread({ [id.name]: id.name === "missing_codes" ? codes() : value });
  };

  pca.setScores = (_clicks, _enters, scale) => {
    const { place, columns, answers } = JSON.parse(scale);
    const boxes = document.querySelectorAll(".scale")[place].querySelectorAll("input");
    const scores = answers.map((answer, at) => [answer, boxes[at].value.trim().replace(",", ".").replace("−", "-") || null]);
    reread({ scales: [{ columns, scores: Object.fromEntries(scores) }] });
  };

  pca.rename = async (name) => {
    if (await asOwner(pca.datasetId(), "PATCH", "", { name })) pca.redraw();
  };

  pca.copyOwnerLink = async () => {
    if (await pca.pageInForce()) pca.copy(`${pca.link()}#owner=${pca.tokenOf(pca.datasetId())}`, "owner");
  };

  pca.revoke = async () => {
    if (!confirm("Revoke the links to the other readings? They stop working for everyone, and their findings are deleted. So are new rows that show what is hidden here.")) return;
    const reply = await asOwner(pca.datasetId(), "POST", "/revoke");
    if (!reply) return;
    pca.moveNewRows(reply.revoked, pca.datasetId());
    pca.forget(...reply.revoked);
    pca.redraw();
  };

  pca.deleteDataset = async () => {
    const id = pca.datasetId();
    if (!confirm("Delete this file, every reading of it, its new rows and its findings? All their links will stop working.")) return;
    if (!(await asOwner(id, "DELETE", ""))) return;
    const readings = pca.readingsOf(id);
    pca.forget(...readings, ...pca.uploads().flatMap(({ parent, ids }) => (readings.includes(parent) ? ids : [])));
    pca.go("/");
  };
}
