"""Rasa's YAML training data."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.examples import Example, trimmed_slot
from zsnlu.joint.data.yaml_nodes import YamlFile

log = logging.getLogger(__name__)

MARKUP = re.compile(r"\[(?P<value>[^\[\]]*)\](?:\((?P<short>[^()]*)\)|(?P<json>\{[^{}]*\}|\[\s*\{[^\[\]]*\]))")
BROKEN_MARKUP = re.compile(
    r"[\]］]\s*\{|[\]］]\(|[\]］]（[\w.-]+[）)]|\]\s+\([\w.-]+\)|\[[^\]]*\([\w.-]+\)[^\]]*$", re.ASCII
)
MARKUP_FORMS = '[text](slot) or [text]{"entity": "slot"}'


def read_rasa(path: Path) -> list[Example]:
    file = YamlFile(path)
    sections = file.mapping(file.root, "`nlu:` and a list of intents")
    if "nlu" not in sections:
        raise ZsnluError(f"{path}: there is no `nlu:` section. Give Rasa's NLU training file.")
    return _read_intents(file, sections["nlu"])


def read_rasa_folder(folder: Path) -> list[Example]:
    """Every `nlu:` section in it, at any depth. Stories, rules and responses are passed over."""
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in (".yml", ".yaml") and path.is_file())
    files = (YamlFile(path) for path in paths if not any(part[0] == "." for part in path.relative_to(folder).parts))
    found = ((file, file.mapping(file.root, "sections")) for file in files if isinstance(file.root, yaml.MappingNode))
    return [
        example for file, sections in found if "nlu" in sections for example in _read_intents(file, sections["nlu"])
    ]


def _read_intents(file: YamlFile, section: yaml.Node) -> list[Example]:
    examples, unused = list[Example](), set[str]()
    for item in file.items(section, "a list of intents"):
        fields = file.mapping(item, "`- intent: NAME` and its `examples:`")
        if kinds := fields.keys() & {"synonym", "regex", "lookup"}:
            unused |= kinds
            continue
        if "intent" not in fields or ("examples" not in fields and fields.keys() - {"intent", "metadata"}):
            raise file.error(item, "`- intent: NAME` and its `examples:`")
        intent = file.text(fields["intent"], "the intent's name")
        lines = list(_example_lines(file, fields["examples"])) if "examples" in fields else []
        if not lines:
            log.warning("%s: the intent %s has no examples, so it is not learned.", file.origin(item), intent)
        examples += (parse_example(marked_up, intent, origin, unused) for marked_up, origin in lines)
    if unused:
        log.warning("%s: not used by this model: %s.", file.path, ", ".join(sorted(unused)))
    return examples


def _example_lines(file: YamlFile, node: yaml.Node) -> Iterator[tuple[str, str]]:
    if isinstance(node, yaml.ScalarNode) and node.style:
        # Folding would run the examples together into one.
        text = re.sub(r"\s*\n(?! *[-#]) *", " ", file.block(node)) if node.style == ">" else node.value
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            origin = file.origin(node, number if node.style in "|>" else 0)
            if line.startswith("-"):
                yield line[1:].strip(), origin
            elif line and not line.startswith("#"):
                raise ZsnluError(f"{origin}: this example lacks its dash. Start it with `- `.")
        return
    for item in file.items(node, "`examples: |` and one `- example` a line"):
        if isinstance(item, yaml.MappingNode):
            item = file.mapping(item, "`text:`").get("text", item)
        yield file.text(item, "an example, quoted or under `text:`"), file.origin(item)


def parse_example(marked_up: str, intent: str, origin: str, unused: set[str]) -> Example:
    """Adds to `unused` the kinds of annotation that it had to pass over."""
    text, slots, position = "", [], 0
    for match in MARKUP.finditer(marked_up):
        text += marked_up[position : match.start()]
        slots.append(trimmed_slot(_slot_name(match, origin, unused), len(text), match["value"]))
        text += match["value"]
        position = match.end()
    if BROKEN_MARKUP.search(MARKUP.sub("x", marked_up)):
        raise ZsnluError(f"{origin}: a slot's markup is broken. Write {MARKUP_FORMS}.")
    return Example(text + marked_up[position:], intent, tuple(slots), origin)


def _slot_name(match: re.Match[str], origin: str, unused: set[str]) -> str:
    if match["short"] is not None:
        name, _, synonym = match["short"].partition(":")
        unused.update(["synonym"] if synonym else [])
        return name.strip()
    try:
        fields = json.loads(match["json"])
    except ValueError:
        fields = None
    if isinstance(fields, list):
        unused.update(["entities after the first on one span"] * (len(fields) > 1))
        fields = fields[0]
    if not isinstance(fields, dict) or not isinstance(fields.get("entity"), str):
        raise ZsnluError(f"{origin}: cannot read `{match[0]}`. Write {MARKUP_FORMS}.")
    unused.update("synonym" if key == "value" else key for key in fields.keys() - {"entity", "role"})
    return f"{fields['entity']}#{fields['role']}" if fields.get("role") else fields["entity"]
