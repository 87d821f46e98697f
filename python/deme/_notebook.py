"""What a notebook shows. The pictures are those of `deme render`, and the charts the report's."""

import base64
import html
import os
import subprocess
import tempfile
from pathlib import Path

from deme._errors import Error
from deme._program import PROGRAM
from deme._worlds import VARIABLE, worlds_folder

# A notebook's file keeps all that it shows, and Jupyter becomes slow with much more.
_LARGEST_REPORT = 10_000_000
_FILM_WIDTH = 600


def paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def block(parts: list[str]) -> str:
    # The classes keep notebooks from typesetting a name with dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def report(file: Path) -> str:
    """In a frame, whose scripts can reach neither the notebook nor its server."""
    try:
        if file.stat().st_size > _LARGEST_REPORT:
            return paragraph(f"The report is too large to show here. Open {file} in a browser.")
        page = file.read_text(encoding="utf-8")
    except OSError:  # A copy of the results can outlast their folder.
        return ""
    # Its many double quotes can stay as they are.
    quoted = html.escape(page, quote=False).replace("'", "&#39;")
    return (
        '<iframe title="Report" sandbox="allow-scripts allow-downloads"'
        f" style='width: 100%; height: 1400px; border: 1px solid #8884' srcdoc='{quoted}'></iframe>"
    )


def creature(content: str, name: str, worlds: Path | None) -> str:
    """The body in a creature file and, beside it, a film of its trial or why there is none."""
    worlds = worlds or worlds_folder()
    environment = os.environ | ({VARIABLE: str(worlds.absolute())} if worlds else {})
    with tempfile.TemporaryDirectory(prefix="deme-") as folder:
        Path(folder, "creature").write_text(content, encoding="utf-8")

        def image(out: str, kind: str, *flags: str) -> str:
            command = [str(PROGRAM), "render", "creature", "--out", out, *flags]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, check=False
            )
            if done.returncode != 0:
                raise Error(done.stderr.decode(errors="replace").removeprefix("deme: ").strip())
            data = base64.b64encode(Path(folder, out).read_bytes()).decode()
            return (
                f'<img alt="{html.escape(name)}" src="data:image/{kind};base64,{data}"'
                ' style="max-width: 100%; vertical-align: top">'
            )

        body = image("body.svg", "svg+xml", "--bodies")
        try:
            return block([body, image("trial.gif", "gif", "--width", str(_FILM_WIDTH))])
        except Error as error:
            return block([body, paragraph(f"It cannot play here: {error}")])
