"""YAML as nodes, which keep their line numbers and leave an intent named `no` a string."""

import re
from pathlib import Path

import yaml

from zsnlu.errors import ZsnluError
from zsnlu.storage import read_text

# In the indent or after a key. It looks like a space, and the parser's error points to some later line.
ODD_SPACE = re.compile(r"^[ -]*(?:\w+:)?[\xa0\u3000]", re.MULTILINE)


class YamlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = text = read_text(path)
        try:
            self.root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{path}, line {mark.line + 1}" if mark else path
            problem = getattr(error, "problem", error)
            remedy = "Correct the file"
            if odd := ODD_SPACE.search(text):
                line = text.count("\n", 0, odd.start()) + 1
                remedy += f", starting with the full-width or no-break space on line {line}"
            raise ZsnluError(f"{where}: invalid YAML ({problem}). {remedy}.") from None

    def origin(self, node: yaml.Node | None, lines_below: int = 0) -> str:
        line = node.start_mark.line if node else 0
        return f"{self.path}, line {line + 1 + lines_below}"

    def block(self, node: yaml.Node) -> str:
        """The lines under a `|` or a `>`, as they are written."""
        return self._text[node.start_mark.index : node.end_mark.index].partition("\n")[2]

    def mapping(self, node: yaml.Node | None, expected: str) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, expected)
        entries = {}
        for key, value in node.value:
            name = self.text(key, "a name")
            if name in entries:
                raise ZsnluError(f"{self.origin(key)}: `{name}` is given twice. Merge the two.")
            entries[name] = value
        return entries

    def items(self, node: yaml.Node, expected: str) -> list[yaml.Node]:
        if isinstance(node, yaml.ScalarNode) and not node.value:
            return []
        if not isinstance(node, yaml.SequenceNode):
            raise self.error(node, expected)
        return list(node.value)

    def text(self, node: yaml.Node, expected: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, expected)
        return str(node.value).strip()

    def error(self, node: yaml.Node | None, expected: str) -> ZsnluError:
        return ZsnluError(f"{self.origin(node)}: unexpected content. Write {expected} here.")
