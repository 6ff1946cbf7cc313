"""The owner's settings: one TOML file, apart from the data."""

from zsnlu.settings.editing import add_column_alias, add_value_alias, remove_column_alias, remove_value_alias
from zsnlu.settings.file import read_settings
from zsnlu.settings.rules import NO_SETTINGS, Settings

__all__ = [
    "NO_SETTINGS",
    "Settings",
    "add_column_alias",
    "add_value_alias",
    "read_settings",
    "remove_column_alias",
    "remove_value_alias",
]
