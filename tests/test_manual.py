"""The manual's links lead somewhere, and what it says of commands and formats is what the code does."""

import re
import shlex
from pathlib import Path

import pytest

from service import cli, decks
from service.game import record
from service.settings import file
from service.store import database
from service.web import pairings

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/**/*.md"))


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page: Path) -> list[str]:
    found = re.findall(r'\]\(([^)\s]+)\)|src="([^"]+)"', prose(page))
    return [link for link in map("".join, found) if "://" not in link]


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.is_file() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_resolves(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {ROOT / link.partition("#")[0] for link in links(README)} == set()


def test_pages_that_the_source_names_exist():
    sources = [
        path for folder in ("device", "service", "templates") for path in (ROOT / folder).rglob("*.py")
    ]
    named = {
        name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))
    }
    assert named
    assert [name for name in named if not (ROOT / name).is_file()] == []


def flags_of(command: str) -> set[str]:
    parameters = cli.upcard.get_command(None, command).params
    return {flag for each in parameters for flag in each.opts + each.secondary_opts if flag.startswith("--")}


def test_every_flag_that_is_shown_with_a_command_is_one_of_its_flags():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in (README, *PAGES))
    shown = {
        (command, flag)
        for command, rest in re.findall(rf"upcard ({'|'.join(cli.COMMANDS)})\b([^`|#\n]*)", manual)
        for flag in re.findall(r"--[a-z0-9-]+", rest)
    }
    assert ("chart", "--indices") in shown
    assert {(command, flag) for command, flag in shown if flag not in flags_of(command)} == set()


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_flag_is_in_the_manual(command):
    """A rule's flag and a `--no-` flag go by the name of their setting."""
    manual = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    settings = {f"--{key.replace('_', '-')}" for key in re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)}
    named = settings | set(re.findall(r"--[a-z0-9-]+", manual))
    assert {flag for flag in flags_of(command) if flag.replace("--no-", "--") not in named} == set()


@pytest.mark.parametrize("page", ["game.md", "counting.md"])
def test_the_examples_print_what_is_shown(upcard, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"^\$ upcard (.+?)\n(.+?)\n```", text, re.MULTILINE | re.DOTALL)
    assert examples
    for line, shown in examples:
        printed = upcard(*shlex.split(line), env={"COLUMNS": "60", "LC_ALL": "C"}).stdout
        assert shown.strip(".\n") in printed


def test_the_manual_gives_each_files_format_version():
    text = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `(\S+\.\w+)` \|.+\|.*?version\D*(\d+)", text, re.MULTILINE)) == {
        "settings.toml": str(file.VERSION),
        "history.db": str(database.VERSION),
        "decks/*.json": str(decks.VERSION),
        "pairings.json": str(pairings.VERSION),
        "game.json": str(record.VERSION),
    }
