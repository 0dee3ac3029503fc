import pytest

# The fixtures that build a course, and the folders whose every test needs a build, kernel or browser.
SLOW_FIXTURES = {"built", "shared_plain"}
SLOW_FOLDERS = ("tests/browser/", "tests/end_to_end/", "source/", "notebooks/")


def pytest_collectstart(collector):
    # A notebook's HTML may embed a picture, whose bytes depend on the fonts installed.
    # Its plain-text twin is still compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


def pytest_itemcollected(item):
    file = item.nodeid.partition("::")[0]
    if file.startswith(SLOW_FOLDERS) or SLOW_FIXTURES & set(getattr(item, "fixturenames", ())):
        item.add_marker(pytest.mark.slow)
    # A file's tests share their fixtures, so one worker takes them all. Only one starts a browser.
    group = "browser" if file.startswith("tests/browser/") else file
    item.add_marker(pytest.mark.xdist_group(group))
