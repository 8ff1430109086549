"""What the page assumes about the private parts of Plotly, Dash and dash-ag-grid.

When one of these fails after an upgrade, its message names the assumption. The code that leans on it is in
plotly-internals.js, dash-internals.js, plotly_internals.py or dash_internals.py.
"""

import json
import re
from pathlib import Path

import dash
import plotly.graph_objects as go
import pytest
from playwright.sync_api import expect

from layouts import dash_internals
from layouts.components.popover import PopoverButton
from layouts.figures.plotly_internals import unchecked_figure
from tests import running
from tests.tables import measurements

ASSETS = running.ROOT / "assets"

# Charts of 400×300 pixels. The plot's area is 300×200 at (60, 40), and shows 0 to 10 on both axes.
DRAW = """async () => {
    const layout = () => ({
        width: 400, height: 300, margin: {l: 60, r: 40, t: 40, b: 60},
        xaxis: {range: [0, 10]}, yaxis: {range: [0, 10]},
    });
    const draw = (data, layout) => {
        const box = document.body.appendChild(document.createElement("div"));
        box.style.cssText = "position: fixed; left: 0; top: 0";
        return Plotly.newPlot(box, data, layout, {displayModeBar: true});
    };
    const labelled = {mode: "markers+text", x: [2, 5], y: [1, 5], text: ["a", "b"], meta: {arrows: true}};
    const marker = {size: {dtype: "u1", bdata: btoa("\\x08\\x0c")}};
    const hidden = {x: [1], y: [1], visible: "legendonly"};
    const crowd = {
        mode: "markers+text", x: Array(60).fill(5), y: Array(60).fill(5), text: Array(60).fill("crowded"),
        textposition: "auto",
    };
    const legend = {yref: "container", orientation: "h", y: 1, yanchor: "top"};
    const twoLegends = {showlegend: true, legend, legend2: {...legend}};
    const named = (legend) => ({x: [1], y: [1], name: "a name", legend});
    const scene = {annotations: [1, 2].map((at) => ({x: at, y: at, z: at, text: "a label"}))};
    return {
        points: await draw([{...labelled, marker}, hidden], {...layout(), showlegend: false}),
        crowded: await draw([crowd], layout()),
        legends: await draw([named("legend"), named("legend2")], {...layout(), ...twoLegends}),
        heat: await draw([{type: "heatmap", z: [[1, 2], [3, 4]], showscale: false}], layout()),
        space: await draw([{type: "scatter3d", x: [0, 3], y: [0, 3], z: [0, 3]}], {width: 400, scene}),
    };
}"""
LABEL = "points.querySelector(PARTS.pointLabel)"
HEAT_MAP = "plotly.heatMapOf(heat.querySelector(PARTS.heatMapImage))"
# Each assumption has an expression, and the value that it must give.
PLOTLY = {
    "a chart has its class": ("points.matches(PARTS.chart)", True),
    "a chart's drawing has its class": ("points.querySelector(PARTS.drawing).tagName", "svg"),
    "each marker has its class": ("points.querySelectorAll(PARTS.point).length", 2),
    "a point's label is a text in a group": (f"{LABEL}.textContent", "a"),
    "a 3D label has its class and its index": (
        "[...space.querySelectorAll(PARTS.sceneLabel)].map((label) => label.dataset.index).sort()",
        ["0", "1"],
    ),
    "each legend is in the info layer": ("legends.querySelectorAll(PARTS.legend).length", 2),
    "the tools for dragging are marked in the toolbar": (
        "!!points.querySelector(PARTS.dragTool).closest(PARTS.toolbar)",
        True,
    ),
    "_fullLayout._size is the area within the margins": (
        "plotly.innerSize(points)",
        {"width": 300, "height": 200},
    ),
    "an axis has its _offset and _length": (
        "['left', 'top', 'width', 'height'].map((name) => plotly.axes(points)[name])",
        [60, 40, 300, 200],
    ),
    "an axis's c2p gives pixels": ("plotly.axes(points).pixelsOf({x: 2, y: 1})", [60, 180]),
    "a trace's __data__ leads to its meta": (f"plotly.metaOfLabel({LABEL})", {"arrows": True}),
    "a label's __data__ is its point": (
        f"['x', 'y'].map((name) => plotly.pointOfLabel({LABEL})[name])",
        [2, 1],
    ),
    "a point's mrc is its radius": (f"plotly.radiusOf(plotly.pointOfLabel({LABEL}))", 4),
    "a label without room is taken off display": (
        "[points, crowded].map((chart) => [...chart.querySelectorAll(PARTS.pointLabel)]"
        ".some(plotly.isLabelDropped))",
        [False, True],
    ),
    "calcdata has the points of each trace": ("plotly.pointsOf(points, () => true).map(({x}) => x)", [2, 5]),
    "_legends names the legends, and each has its _width, _height and _effHeight": (
        "plotly.legendsOf(legends).legends.map(({name, width, height}) => [name, width > 30, height > 10])",
        [["legend", True, True], ["legend2", True, True]],
    ),
    "_reservedMargin has the room of each legend": ("plotly.freeLegendRoom(legends, 'legend2')", True),
    "a heat map's __data__ has its values and its cells' edges": (
        f"[{HEAT_MAP}.xEdges, {HEAT_MAP}.yEdges, ...{HEAT_MAP}.values].map((numbers) => [...numbers])",
        [[-0.5, 0.5, 1.5], [-0.5, 0.5, 1.5], [1, 2], [3, 4]],
    ),
    "a heat map's __data__ has its full trace": (f"[{HEAT_MAP}.trace.zmax, {HEAT_MAP}.trace.xgap]", [4, 0]),
    "a binary array gets its _inputArray": (
        "Array.from(plotly.numbersOf(structuredClone(points.data)[0].marker.size))",
        [8, 12],
    ),
    "Snapshot.toSVG keeps changes to the drawing": (
        f"({LABEL}.textContent = 'changed', plotly.toSvg(points).includes('>changed<'))",
        True,
    ),
}
DASH = {
    "getLayout gives a component's type and props": (
        "[dash.componentOf('k').type, dash.componentOf('k').props.value]",
        ["Slider", 2],
    ),
    "getLayout gives the children that callbacks have set": (
        "dash.componentOf('frame').props.children[0].props.children.length > 0",
        True,
    ),
    "stringifyId gives a component's id in the document": (
        "dash.elementId({type: 'chart', name: 'biplot'}) === $('#biplot > [id]').id",
        True,
    ),
    "a slider has a handle and a box, within its id": (
        "[$('#k [role=slider]').ariaLabel, dash.sliderOfBox($('#k input[type=number]'))]",
        ["Components kept (k)", "k"],
    ),
    "a checklist has its class, with labels inside": ("$('#scale .dash-checklist label').role", None),
    "a dropdown's button has its class": ("!!$('.field button.dash-dropdown')", True),
    "dcc.Graph reports its first drawing as a relayout": (
        "(({props}) => 'relayoutData' in props && dash.isFirstRelayout(props.relayoutData))"
        "(dash.componentOf({type: 'chart', name: 'biplot'}))",
        True,
    ),
    "our own components are looked up on the window": ("!!$('#share > button[popovertarget]')", True),
    "AG Grid's script has a tag of its own": ("$('#grid-code').dataset.src.includes('dash_ag_grid')", True),
}


def broken(user, assumptions, charts=None):
    """Return a line for each assumption that does not hold, with what was found instead."""
    lines = []
    for assumption, (expression, wanted) in assumptions.items():
        script = f"""(charts) => {{
            const {{points, crowded, legends, heat, space}} = charts ?? {{}};
            const {{dash, plotly, plotly: {{PARTS}}}} = pca;
            try {{ return {expression}; }} catch (error) {{ return String(error); }}
        }}"""
        found = user.page.evaluate(script, charts)
        if found != wanted:
            lines.append(f"It no longer holds that {assumption}: found {found!r}, not {wanted!r}.")
    return "\n".join(lines)


def test_what_the_scripts_assume_of_plotly(visitor):
    user = visitor(fresh=True).upload(measurements())
    charts = user.page.evaluate_handle(DRAW)
    assert not (lines := broken(user, PLOTLY, charts)), lines

    charts.evaluate("({points}) => delete points._fullLayout._size")
    about_size = {name: check for name, check in PLOTLY.items() if "_size" in name}
    assert "_fullLayout._size is the area" in broken(user, about_size, charts)


def test_what_the_scripts_assume_of_dashs_components(visitor):
    user = visitor(fresh=True).upload(measurements())
    assert not (lines := broken(user, DASH)), lines
    user.menu("Colour by").click()
    menu = user[".field .dash-dropdown-content[aria-label='Colour by'] [role=listbox]"]
    expect(menu.first, "A dropdown's menu no longer opens within its field, with its class.").to_be_visible()


def test_dash_hears_of_an_address_that_was_written_without_it(user):
    user.open().page.evaluate("history.pushState(null, '', '/examples/iris'); pca.dash.announceLocation()")
    expect(user["#biplot"], "dcc.Location no longer reads the address on popstate.").to_be_visible()
    user.settle()


def test_dash_reports_a_failed_request_and_draws_a_copy_of_the_last_page(visitor):
    user = visitor(fresh=True).upload(measurements())
    was_checked = user["#scale input"].is_checked()
    user.page.route("**/_dash-update-component*", lambda route: route.fulfill(status=507), times=1)
    user["#scale input"].click()
    hook = "The callback_resolved hook no longer reports a failed request with its status."
    expect(user["#alert"], hook).to_contain_text("ran out of memory")
    copy = "Dash no longer resets a control when it is given a copy of that control."
    expect(user["#scale input"], copy).to_be_checked(checked=was_checked)
    user.errors.clear()


def test_dash_takes_a_stand_in_for_the_grid(visitor):
    user = visitor(fresh=True).upload(measurements())
    user.page.evaluate("""Object.defineProperty(window, "dash_ag_grid", ((current) => ({
        get: () => current,
        set(library) { (window.libraries ??= []).push(library); current = library; },
    }))(dash_ag_grid))""")
    user.press("Samples")
    drawn = "dash-ag-grid no longer draws when its script is loaded late, behind a stand-in."
    expect(user["#ranking-grid .ag-cell:not(:empty)"].first, drawn).to_be_visible()
    marks = user.page.evaluate("libraries.map(({AgGrid}) => AgGrid.dashRenderType)")
    assert len(marks) > 1 and all(marks), (
        "The library's grid no longer sets dashRenderType as the stand-in does."
    )


def test_dash_serves_its_libraries_where_the_page_expects_them(visitor):
    user = visitor(fresh=True).upload(measurements())
    paths = [url.removeprefix(user.url) for url in user.requests]
    plotly = [path for path in paths if "plotly.min" in path]
    assert plotly == [f"/{dash_internals.PLOTLY_SCRIPT}"], "dcc.Graph fetches Plotly from another path."
    assert dash_internals.is_library_script(plotly[0])
    unwanted = [path for path in paths if "dash_table" in path or "dash_ag_grid" in path]
    assert not unwanted, "Dash writes the script tags of DataTable or AG Grid in another form."


def test_dash_still_has_the_names_that_the_style_sheets_use():
    sheets = "".join(path.read_text("utf-8") for path in (ASSETS / "css").glob("*.css"))
    names = set(re.findall(r"(?<=\.)_?dash-[\w-]+|--Dash-[\w-]+", sheets))
    package = Path(dash.__file__).parent
    scripts = [*package.glob("dcc/*.js"), *package.glob("dash-renderer/build/*.min.js")]
    code = "".join(path.read_text("utf-8") for path in scripts)
    assert names and not {name for name in names if name not in code}


def test_dash_sends_our_own_component_by_its_name():
    assert PopoverButton(children="Open", panel="open-panel").to_plotly_json() == {
        "namespace": "pca_components",
        "type": "PopoverButton",
        "props": {"children": "Open", "panel": "open-panel"},
    }


def test_dash_lists_its_callbacks_by_their_outputs():
    app = dash.Dash()
    app.callback(dash.Output("a", "children"), dash.Input("b", "value"))(lambda value: value)
    assert list(app.callback_map) == ["a.children"]


def test_plotly_makes_a_figure_without_checking_it():
    trace = {"type": "scatter", "mode": "no such mode"}
    with pytest.raises(ValueError, match="no such mode"):
        go.Figure([dict(trace)])
    assert json.loads(unchecked_figure([dict(trace)], {}).to_json())["data"] == [trace]


def test_no_other_script_uses_private_parts():
    private = re.compile(r"\._[a-z_]|calcdata|\.c2p|\.mrc\b|Snapshot|dash_component_api|\.dash-|js-plotly")
    found = {path.name for path in (ASSETS / "js").rglob("*.js") if private.search(path.read_text("utf-8"))}
    assert found == {"dash-internals.js", "plotly-internals.js"}
