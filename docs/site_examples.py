"""Makes the site show the examples of the docstrings as code.

Our docstrings head an example with "Example:". Griffe, which reads them for the Python reference,
takes such a section for Markdown. It recognises `>>>` only under "Examples:".
"""

import re

import griffe


class ExamplesAsCode(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring:
            obj.docstring.value = re.sub(r"(?m)^Example:$", "Examples:", obj.docstring.value)
