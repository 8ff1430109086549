// What only a dataset's owner may do.
{
  async function asOwner(method, route, body) {
    const id = pca.datasetId();
    const reply = await pca.request(method, `/datasets/${id}${route}`, pca.tokenOf(id), body);
    if (reply.error && !reply.id) {
      pca.redraw(); // puts the controls back
      pca.alert(reply.error);
      return null;
    }
    return reply;
  }

  // One at a time, so that each change builds on the reading that the one before it made.
  let queue = Promise.resolve();
  pca.readAgain = (method, route, body) =>
    (queue = queue.then(async () => {
      const before = pca.datasetId();
      document.body.classList.add("busy");
      const reply = await asOwner(method, `/${route}?${pca.query()}`, body);
      if (!reply) return;
      pca.rememberReading(before, reply.id);
      pca.go(pca.pageOf(reply));
    }));

  pca.reread = (changes) => pca.readAgain("POST", "readings", changes);
  pca.rename = async (name) => (await asOwner("PATCH", "", { name })) && pca.redraw();

  Object.assign(pca.commands, {
    reread: ({ changes }) => pca.reread(JSON.parse(changes)),
    "remove-sample-sheet": () => pca.readAgain("DELETE", "sample-sheet"),
    "copy-owner-link": () => pca.copy(`${pca.link()}#owner=${pca.tokenOf(pca.datasetId())}`, "owner"),
    async revoke() {
      if (!confirm("Revoke the links to the other readings? They stop working for everyone, and their new rows are deleted.")) return;
      const reply = await asOwner("POST", "/revoke");
      if (!reply) return;
      pca.forget(...reply.revoked);
      pca.redraw();
    },
    async delete() {
      if (!confirm("Delete this file, every reading of it and its new rows? All their links will stop working.")) return;
      if (!(await asOwner("DELETE", ""))) return;
      pca.forgetUpload(pca.datasetId());
      pca.go(`${pca.prefix}/`);
    },
  });
}
