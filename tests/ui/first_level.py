"""The steps of docs/first-level.md, for its test and for its screenshot."""

from tests.ui.designer import wait_until


def verdict(designer):
    checker = designer.window.checker
    wait_until(lambda: checker.is_surveyed or checker.failure)
    return designer.window.verdict.text()


def build(designer):
    """Gives the verdicts that the page quotes, and the last one."""
    designer.keys("Ctrl+N")
    designer.use_plan()
    designer.window.checker.begin()
    designer.keys("5")
    designer.drag((-8, 0, -8), (8, 0, 8))
    designer.keys("1")
    designer.drag((-8, 0, -2), (8, 0, -2))
    designer.keys("Shift+F")
    designer.click((5, 0, -6))
    verdicts = [verdict(designer)]
    designer.keys("Shift+K")
    designer.click((-3, 0, -2))
    designer.keys("K")
    designer.click((6, 0, 3))
    verdicts.append(verdict(designer))
    designer.tool("hazard")
    designer.click((1, 0, -3))
    designer.tool("path")
    designer.click((1, 0, -3))
    designer.click((1, 0, -7))
    designer.keys("C")
    for spot in ((-6, 0, 2), (-6, 0, 5), (-6, 0, -6)):
        designer.click(spot)
    designer.keys("B")
    swatches = designer.window.colors.standard
    designer.click_on(swatches, swatches.cell(7).center())
    designer.click((3, 0, -2))
    return [*verdicts, verdict(designer)]
