"""Reads and writes a folder's `ratingdesk.toml`, which remembers the officer's options.

`precedence.py` decides between such files.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from batch.disk import toml
from batch.disk.atomic import rewrite
from batch.editions.choice import is_built_in
from batch.model.edition import START_RATINGS
from batch.model.problems import Refusal, problem
from batch.reports.words import say

FILE = Path("ratingdesk.toml")
VERSION = 1


class SettingKey(NamedTuple):
    parameter: str  # its name in a command's function, and in `Options` or `Style`
    kind: Any  # its type in the file


# Each key is an option's name. What describes one event (--date, --speed) is not here: it would be wrong for the next.
KEYS = {
    "list": SettingKey("lists", list[str]),
    "prefer-list": SettingKey("prefer_list", bool),
    "ratings": SettingKey("ratings", str),
    "facts": SettingKey("facts", str),
    "rules": SettingKey("rules", str),
    "k": SettingKey("k", int),
    "tau": SettingKey("tau", float),
    "default-k": SettingKey("default_k", int),
    "start-rating": SettingKey("start_rating", START_RATINGS),
    "cap-underdog": SettingKey("cap_underdog", bool),
    "unrated-as": SettingKey("unrated_as", int),
    "out": SettingKey("out", str),
    "format": SettingKey("formats", list[str]),
    "semicolon": SettingKey("semicolon", bool),
    "open": SettingKey("show", bool),
    "federation": SettingKey("federation", str),
    "logo": SettingKey("logo", str),
    "public": SettingKey("public", bool),
    "language": SettingKey("language", str),
    "arbiters-lists-on-site": SettingKey("arbiters_lists_on_site", bool),
    "code-pages": SettingKey("code_pages", list[str]),
}
# The keys that change how reports look, and no figure.
STYLE = ("federation", "logo", "public", "semicolon", "language", "arbiters-lists-on-site")
STYLE_AND_CODE_PAGES = (*STYLE, "code-pages")


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    values: Mapping[str, Any]  # by key, as they are written there

    def only(self, keys: Collection[str]) -> "SettingsFile":
        return SettingsFile(self.path, {key: value for key, value in self.values.items() if key in keys})

    def with_paths(self) -> dict[str, Any]:
        """Returns the values, with this file's folder put before the names of the logo, the lists and the rules."""
        values, folder = dict(self.values), self.path.parent
        if folder == Path():
            return values
        if values.get("logo"):
            values["logo"] = str(folder / values["logo"])
        if "list" in values:
            values["list"] = [str(folder / name) for name in values["list"]]
        if "rules" in values and not is_built_in(values["rules"]):
            values["rules"] = str(folder / values["rules"])
        return values

    def lines(self) -> list[str]:
        """Returns the values as lines of TOML, in the order of KEYS."""
        import tomlkit

        return tomlkit.dumps({key: self.values[key] for key in KEYS if key in self.values}).splitlines()


NO_FILE = SettingsFile(FILE, {})


def read(folder: Path = Path()) -> SettingsFile:
    """Returns the folder's settings, which are empty if it has no such file. Raises Refusal for a faulty one."""
    path = folder / FILE
    try:
        values = toml.read_toml(path, "bad-settings")
    except FileNotFoundError:
        return SettingsFile(path, {})
    except OSError as fault:
        raise Refusal(problem("bad-settings.closed", path, cause=fault.strerror)) from None
    version = values.pop("version", None)
    if version != VERSION:
        is_newer = isinstance(version, int) and version > VERSION
        raise Refusal(problem("bad-settings.newer" if is_newer else "bad-settings.version", path, version=VERSION))
    for key in ("list", "format", "code-pages"):
        if isinstance(values.get(key), str):  # one text may stand for a list of one
            values[key] = [values[key]]
    faults = toml.faults(values, {name: key.kind for name, key in KEYS.items()}, quote='"')
    toml.refuse([*faults, *toml.code_page_faults(values, "code-pages")], "bad-settings", path)
    return SettingsFile(path, values)


def by_parameter(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the settings under the names of their parameters, such as `default_k` for "default-k"."""
    return {KEYS[key].parameter: value for key, value in settings.items()}


def write(changed: Mapping[str, Any], forgotten: Iterable[str] = (), folder: Path = Path()) -> None:
    """Sets some keys in the folder's file and removes others. The rest stays as it is, with its comments."""
    import tomlkit

    path = folder / FILE
    if path.exists():
        file = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    else:
        file = tomlkit.parse(f"# {say('terminal.settings-head')}\nversion = {VERSION}\n")
    file.update({key: changed[key] for key in KEYS if key in changed})
    for key in forgotten:
        file.pop(key, None)
    rewrite(path, tomlkit.dumps(file).encode(errors="replace"))
