"""The page, driven as a user would."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

# Without these, Chromium calls home at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# With no graphics card, Chromium's own software painting is far quicker than its imitation of one.
FLAGS = [*QUIET, "--disable-gpu-rasterization", "--disable-gpu-compositing"]


# Dash runs a callback a few tasks after its event, so the page must stay at rest for a moment.
SETTLED = """async () => {
    const waiting = "body.busy, body.advising, .plot:not(:has(.main-svg)), .dash-graph--pending";
    for (let calm = 0; calm < 4; ) {
        await new Promise((done) => setTimeout(done, 15));
        calm = document.querySelector("#content > *") && !document.querySelector(waiting) ? calm + 1 : 0;
    }
    return true;
}"""


EVERYTHING = [(0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98), (0.02, 0.05)]  # a lasso
FOLLOW = "(address) => pca.go(address).then(() => pca.isBusy('page') || pca.redraw())"


BOXES = """(parts) => parts.filter((part) => getComputedStyle(part).visibility !== "hidden")
    .map((part) => part.getBoundingClientRect()).filter((box) => box.width)
    .map(({left, right, top, bottom}) => [left + 1, right - 1, top + 2, bottom - 2])"""


POPOVERS = ["#findings", "#open", "#export", "#share", "#more-to-know", "#interpretation", ".guide"]
# Says what is wrong with the open popover's place, or gives "". On a phone it opens under the whole header.
MISPLACED = """() => {
    const panel = document.querySelector(".panel:popover-open");
    if (!panel) return "It is not open.";
    const box = panel.getBoundingClientRect();
    const button = panel.previousElementSibling.getBoundingClientRect();
    const width = document.documentElement.clientWidth;
    const gap = box.top - button.bottom;
    if (gap < 0 || gap > (width > 720 ? 8 : 50)) return `It is ${gap} pixels under its button.`;
    if (box.left < 0 || box.right > width) return "It reaches outside the window.";
    return box.left < button.right && button.left < box.right ? "" : "It is beside its button.";
}"""


def overlap(a, b):
    """Return True if two of the BOXES overlap."""
    return a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]


class Dashboard:
    def __init__(self, page, url, *, reusable=False):
        self.page, self.url, self.reusable = page, url, reusable
        self.errors, self.requests = [], []
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        """Wait until the page shows its address and its charts are drawn."""
        self.page.wait_for_function(SETTLED)
        return self

    def open(self, link="/"):
        """A reusable browser that has the app follows the link within it, as if it were clicked there."""
        address = link.removeprefix(self.url)
        if self.reusable and self.page.url.startswith(self.url):
            self.page.evaluate(FOLLOW, address)
        else:
            self.page.goto(self.url + address)
        return self.settle()

    def reset(self):
        """For the next test: nothing stored, nothing open, nothing logged."""
        self.page.unroute_all()
        self.page.mouse.move(0, 0)
        if self.page.url.startswith(self.url):
            self.page.evaluate("localStorage.clear(); scrollTo(0, 0); $('dialog[open]')?.close()")
            self.page.evaluate("pca.closePopover()")
            self.open()
        self.errors.clear()
        self.requests.clear()
        return self

    def choose(self, where, content, name="table.csv"):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else content.to_csv(index=False)).encode()
        self[f"{where} input[type=file]"].first.set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )

    def upload(self, content, name="table.csv"):
        if not self["#drop-zone"].count():
            self.open()
        self.choose("#drop-zone", content, name)
        self[".tabs"].wait_for()
        return self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()
        return self.settle()

    def follow(self, label):
        """Presses the first such button in the list of things to know, which is opened if need be."""
        button = self["#to-know .buttons button"].get_by_text(label, exact=True).first
        button.wait_for(state="attached")
        if not button.is_visible():
            self["#more-to-know > button"].click()
        button.click()
        return self.settle()

    def tick(self, label):
        self.page.get_by_text(label, exact=True).click()
        return self.settle()

    def pick(self, label, option):
        self.menu(label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def menu(self, label):
        return self.page.get_by_role("group", name=label, exact=True).locator("button.dash-dropdown")

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")
        return self.settle()

    def drag(self, target, *stops):
        """`stops` are fractions of the target's box."""
        self[target].first.scroll_into_view_if_needed()
        box = self[target].first.bounding_box()
        for index, (across, down) in enumerate(stops):
            self.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=4)
            if not index:
                self.page.mouse.down()
        self.page.mouse.up()

    def scroll_grid(self, grid, pixels):
        """Moves both the rows and their scroll bar, since AG Grid heeds only one of the two at a time.

        On a busy machine, the bar's late echo of one jump would make it ignore the rows' next.
        """
        parts = self[f"{grid} :is(.ag-body-viewport, .ag-body-vertical-scroll-viewport)"]
        expect(parts).to_have_count(2)
        parts.evaluate_all("(parts, top) => parts.forEach((part) => part.scrollTo(0, top))", pixels)

    def click_on(self, mark):
        """Plotly takes a click only on a mark that it has seen the pointer over."""
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self[".hoverlayer .hovertext"].first.wait_for()
        self.page.mouse.down()
        self.page.mouse.up()

    def figure(self, chart, expression):
        return self[f"#{chart} .js-plotly-plot"].evaluate(f"(chart) => chart.{expression}")

    def figure_dialog(self, title, **fields):
        """Opens a chart's Save dialog, fills it in by its labels, and waits for the preview."""
        self.page.get_by_role("button", name=f"Save {title}", exact=True).click()
        dialog = self["#save-dialog"]
        for label, value in fields.items():
            field = dialog.get_by_label(label)
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("(field) => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(str(value))
        expect(dialog).to_be_visible()
        expect(dialog).to_have_attribute("aria-busy", "false")
        return dialog

    def download(self, button):
        with self.page.expect_download() as waiting:
            button.click()
        return waiting.value

    @property
    def view(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def wait_for_setting(self, name):
        expect(self.page).to_have_url(re.compile(f"[?&]{name}"))
        return self.settle()
