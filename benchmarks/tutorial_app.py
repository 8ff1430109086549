"""PCA in Dash as tutorials build it, which is the baseline for benchmarks/page.py.

Run it as `python -m benchmarks.tutorial_app PORT`.
"""

import base64
import io
import sys

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import waitress
from dash import Dash, Input, Output, dcc, html
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

app = Dash(__name__, prevent_initial_callbacks=True)
app.layout = html.Div(
    [
        dcc.Upload(html.Button("Upload"), id="drop-zone"),
        dcc.Store("frame"),
        dcc.Checklist(["Scale"], ["Scale"], id="scale"),
        dcc.Slider(1, 50, 1, value=2, id="k"),
        dcc.Graph("biplot", config={"showSendToCloud": False}),
        dcc.Graph("variable-errors", config={"showSendToCloud": False}),
    ]
)


def prepared(frame: str, scale: list[str]) -> np.ndarray:
    """Return the stored frame as an array that is centred and, if Scale is ticked, scaled."""
    return StandardScaler(with_std=bool(scale)).fit_transform(
        pd.read_json(io.StringIO(frame), orient="split")
    )


@app.callback(Output("frame", "data"), Input("drop-zone", "contents"))
def store(contents: str) -> str:
    """Return the uploaded CSV file as JSON, for the browser to keep."""
    return pd.read_csv(io.BytesIO(base64.b64decode(contents.split(",")[1]))).to_json(orient="split")


@app.callback(Output("biplot", "figure"), Input("frame", "data"), Input("scale", "value"))
def scores(frame: str, scale: list[str]) -> go.Figure:
    """Fit two components, and draw their scores."""
    model = PCA(2)
    points = model.fit_transform(prepared(frame, scale))
    titles = [f"PC{j + 1} ({share:.1%})" for j, share in enumerate(model.explained_variance_ratio_)]
    return px.scatter(x=points[:, 0], y=points[:, 1], labels=dict(zip("xy", titles, strict=True)))


@app.callback(
    Output("variable-errors", "figure"), Input("frame", "data"), Input("scale", "value"), Input("k", "value")
)
def errors(frame: str, scale: list[str], k: int) -> go.Figure:
    """Fit k components, and draw each variable's root mean square residual."""
    z, model = prepared(frame, scale), PCA(k)
    residuals = z - model.inverse_transform(model.fit_transform(z))
    return px.bar(y=np.sqrt(np.mean(residuals**2, axis=0)), text_auto=".3f")


if __name__ == "__main__":
    waitress.serve(app.server, host="127.0.0.1", port=int(sys.argv[1]))
