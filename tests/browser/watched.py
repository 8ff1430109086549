"""The dashboard, with one more script that lists the page's errors from the first moment on.

WebDriver cannot read a browser's console, and a listener that a test added would miss the errors of loading.
"""

from flask import Response

import app
from tests import running

WATCH = """{
  // In the session's storage, which outlasts a reload.
  const note = (what) => sessionStorage.setItem("errors", `${sessionStorage.errors ?? ""}${what}\\n`);
  addEventListener("error", ({ message, target }) => note(message ?? target.outerHTML), true);
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => note(`Against the policy: ${blockedURI}`));
  console.error = (...parts) => note(parts.map((part) => part?.message ?? part).join(" "));
}"""
ERRORS = "sessionStorage.errors ?? ''"


def dashboard(folder):
    return running.dashboard(folder, program=("-m", __name__))


def _create_app(services, create=app.create_app, **options):
    dash = create(services, **options)
    dash.index_string = dash.index_string.replace("<head>", '<head><script src="/watch.js"></script>')
    dash.server.add_url_rule("/watch.js", "watch", lambda: Response(WATCH, mimetype="text/javascript"))
    return dash


if __name__ == "__main__":
    app.create_app = _create_app
    app.main()
