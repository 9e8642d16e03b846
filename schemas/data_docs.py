"""Makes Great Expectations' Data Docs open offline. As written they load scripts, and a dated logo, from the web."""

import re
import shutil
from pathlib import Path

_REMOTE = re.compile(r"<script\b.*?</script>|<link\b[^>]*>|<img\b[^>]*>", re.DOTALL)
_HEAD = """<head>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
  table { border-collapse: collapse; margin: 1rem 0 } td, th { border: 1px solid #ccc; padding: .3rem .6rem }
  .modal, footer, button, .nav-tabs, .ge-navigation-sidebar-container, #navigation { display: none }
  .text-success::before { content: "✓ met"; color: #007a5a } .text-danger::before { content: "✗ not met"; color: #c00 }
</style>"""


def make_offline(docs: Path) -> None:
    shutil.rmtree(docs / "static")
    for page in docs.rglob("*.html"):
        page.write_text(_REMOTE.sub("", page.read_text("utf-8")).replace("<head>", _HEAD, 1), "utf-8")
    # The results are plain HTML, but the index is a table that only those scripts would fill.
    links = "".join(
        f'<li><a href="{page.relative_to(docs).as_posix()}">{page.stem.removeprefix("records-")}</a></li>'
        for page in sorted(docs.glob("validations/**/*.html"))
    )
    index = f"<!DOCTYPE html><html>{_HEAD}<title>Data Docs</title></head><h1>Data Docs</h1><ul>{links}</ul></html>"
    (docs / "index.html").write_text(index, "utf-8")
