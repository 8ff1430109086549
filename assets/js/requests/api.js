// Calls to the HTTP API, with their progress.
{
  pca.ticket = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  pca.progressOf = (ticket) => fetch(`${pca.prefix}/api/progress/${ticket}`).then((reply) => reply.json()).catch(() => null);

  function once(method, path, token, body, isReading, ticket) {
    return new Promise((resolve) => {
      const request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
      request.open(method, `${pca.prefix}/api${path}`);
      if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
      request.setRequestHeader("X-Progress", ticket);
      request.setRequestHeader("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
      request.responseType = "json";
      let sent = body instanceof Blob ? 0 : 1;
      request.upload.onprogress = ({ loaded, total }) => {
        sent = loaded / total;
      };
      let hasEnded = false;
      let failure = pca.UNREACHABLE;
      // Only reading may be broken off: it leaves what is stored as it was.
      const cancel = isReading && (() => {
        failure = "Reading was cancelled.";
        request.abort();
      });
      const timer = setInterval(async () => {
        if (sent < 1) return pca.progress("request", { doing: "Uploading", fraction: sent, cancel });
        const read = isReading && (await pca.progressOf(ticket));
        if (!hasEnded) pca.progress("request", { doing: isReading ? "Reading the file" : "Working", ...read, cancel });
      }, 400);
      request.onloadend = () => {
        hasEnded = true;
        clearInterval(timer);
        const { status, response } = request;
        // A proxy in front of the app answers in its own words, or in none.
        const fallback = status === 413 ? "The file is larger than the server's proxy accepts." : failure;
        resolve({ status, ...(status >= 200 && status < 300 ? {} : { error: fallback }), ...response });
      };
      request.send(body instanceof Blob || body === undefined ? body : JSON.stringify(body));
    });
  }

  pca.retryWhileBusy = async (ask) => {
    let reply = await ask();
    for (let tries = 0; reply.status === 503 && tries < 20; tries++) {
      pca.progress(ask, { doing: "Waiting for the server" });
      await new Promise((resolve) => setTimeout(resolve, 3000));
      pca.progress(ask, null);
      reply = await ask();
    }
    return reply;
  };

  // Resolves to the reply's JSON with its `status`. `isReading` is whether the server reads a file for it.
  pca.api = async (method, path, token, body, { isReading = !!body } = {}) => {
    const ticket = pca.ticket();
    const reply = await pca.retryWhileBusy(() => once(method, path, token, body, isReading, ticket));
    pca.progress("request", null);
    return reply;
  };
}
