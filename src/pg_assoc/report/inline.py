"""This module shows a report page inside a notebook."""

import html

_HEIGHT = 800


class InlinePage:
    """An inline page is a report that a notebook shows as output. `html` holds the whole page."""

    def __init__(self, page: str, summary: str) -> None:
        self.html, self._summary = page, summary

    def __repr__(self) -> str:
        return f"{self._summary} Outside a notebook, pass a path to write the page to."

    def _repr_html_(self) -> str:
        # The sandbox keeps the page's styles and scripts away from the notebook's.
        return (
            f'<iframe title="Report" width="100%" height="{_HEIGHT}" style="border: 0"'
            f' sandbox="allow-scripts allow-downloads allow-modals"'
            f' srcdoc="{html.escape(self.html)}"></iframe>'
        )
