// Calls to the HTTP API, with their progress.
{
  const PROGRESS_EVERY_MS = 400;
  const RETRY_AFTER_MS = 3000; // as the server's Retry-After header asks
  const MOST_RETRIES = 20;

  // Return a random name for a request, under which the server reports that request's progress.
  pca.ticket = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

  // Resolve to the progress of the request with this ticket, or to null if the server cannot be asked.
  pca.progressOf = (ticket) =>
    fetch(`${pca.prefix}/api/progress/${ticket}`)
      .then((reply) => reply.json())
      .catch(() => null);

  // Return a finished request's JSON with its `status`. A request that failed always gets an `error`,
  // since a proxy in front of the app answers in its own words, or in none.
  function replyOf({ status, response }, failure) {
    if (status >= 200 && status < 300) return { status, ...response };
    const error = status === 413 ? "The file is larger than the server's proxy accepts." : failure;
    return { status, error, ...response };
  }

  // Send one request, and show its progress until it ends.
  function send(method, path, token, body, isReading, ticket) {
    const isFile = body instanceof Blob;
    // Unlike fetch, this can tell how much of a file has been sent.
    const request = new XMLHttpRequest();
    request.open(method, `${pca.prefix}/api${path}`);
    if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
    request.setRequestHeader("X-Progress", ticket);
    request.setRequestHeader("Content-Type", isFile ? "application/octet-stream" : "application/json");
    request.responseType = "json";

    let sentFraction = isFile ? 0 : 1;
    let hasEnded = false;
    let failure = pca.UNREACHABLE;
    request.upload.onprogress = ({ loaded, total }) => {
      sentFraction = loaded / total;
    };

    function abort() {
      failure = "Reading was cancelled.";
      request.abort();
    }
    // Only reading may be broken off, since that leaves what is stored as it was.
    const cancel = isReading ? abort : null;

    async function showProgress() {
      if (sentFraction < 1) {
        pca.progress("request", { doing: "Uploading", fraction: sentFraction, cancel });
      } else if (isReading) {
        const read = await pca.progressOf(ticket);
        if (!hasEnded) pca.progress("request", { doing: "Reading the file", ...read, cancel });
      } else {
        pca.progress("request", { doing: "Working" });
      }
    }

    return new Promise((resolve) => {
      const timer = setInterval(showProgress, PROGRESS_EVERY_MS);
      request.onloadend = () => {
        hasEnded = true;
        clearInterval(timer);
        resolve(replyOf(request, failure));
      };
      request.send(isFile || body === undefined ? body : JSON.stringify(body));
    });
  }

  // Call `ask` again for as long as the server says that it is busy, and resolve to the last reply.
  pca.retryWhileBusy = async (ask) => {
    let reply = await ask();
    for (let tries = 0; reply.status === 503 && tries < MOST_RETRIES; tries++) {
      pca.progress(ask, { doing: "Waiting for the server" });
      await pca.pause(RETRY_AFTER_MS);
      pca.progress(ask, null);
      reply = await ask();
    }
    return reply;
  };

  // Call the API, and resolve to the reply's JSON with its `status` and, if it failed, an `error`.
  // `body` is a file or is sent as JSON. `isReading` is whether the server reads a file for this request.
  pca.api = async (method, path, token, body, { isReading = !!body } = {}) => {
    const ticket = pca.ticket();
    const reply = await pca.retryWhileBusy(() => send(method, path, token, body, isReading, ticket));
    pca.progress("request", null);
    return reply;
  };
}
