"""The style and the tour that Neo4j Browser shows on logging in. Each step of the tour is a plain Cypher file."""

from html import escape
from pathlib import Path

from oncograph_queries.catalogue import Query, find_query, read_query

_FOLDER = Path(__file__).parent


def tour_steps() -> list[Query]:
    return [find_query("census"), *map(read_query, sorted(_FOLDER.glob("tour/*.cypher")))]


def _slide(number: int, total: int, step: Query) -> str:
    cypher = "\n".join(line for line in step.text.splitlines() if not line.startswith("//"))
    about = step.description if number > 1 else "Click the Cypher to copy it to the editor, then run it."
    return f"""<slide class="row-fluid">
<div class="col-sm-3"><h3>{escape(step.summary)}</h3><p>oncograph tour, step {number} of {total}</p></div>
<div class="col-sm-9"><p>{escape(about)}</p>
<figure><pre class="pre-scrollable code runnable">{escape(cypher)}</pre></figure></div>
</slide>"""


def site_files() -> dict[str, str]:
    """Give the files that the server has to serve, by name."""
    steps = tour_steps()
    slides = "\n".join(_slide(number, len(steps), step) for number, step in enumerate(steps, 1))
    return {
        "oncograph-tour.html": f'<article class="guide"><carousel class="deck">{slides}</carousel></article>\n',
        "oncograph.grass": (_FOLDER / "style.grass").read_text(encoding="utf-8"),
    }
