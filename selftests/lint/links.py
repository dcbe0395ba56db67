# SPDX-License-Identifier: GPL-2.0
"""Usage: links.py PAGE...

Reports each link in these Markdown files to a file or a heading that does not exist.
"""
import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub and GitLab give to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors(target):
            yield f"{page}: broken link to {link}"


sys.exit("\n".join(line for name in sys.argv[1:] for line in broken_links(Path(name))) or 0)
