from itertools import combinations
from xml.etree import ElementTree

import pytest

from leveleditor import Level, export, generate
from leveleditor.formats.exports import svg
from leveleditor.formats.exports.writer import Job, Pin
from leveleditor.formats.writing import encoded
from leveleditor.model import presets
from tests.formats.exports.reading import SVG, numbers_in, of_class, routes_in
from tests.levels import floor, wall, yard


def plan(level):
    return ElementTree.fromstring(encoded(level, "svg"))


def place_of(symbol):
    return numbers_in(symbol.get("transform"))[:2]


def test_the_plan_is_seen_from_above_and_its_scale_bar_is_true():
    page = plan(yard(presets.finish((4, 0, -2)), wall(z=6)))
    start, finish, bar = (of_class(page, name)[0] for name in ("start", "finish", "scale"))
    label = next(text.text for text in page.iter(SVG + "text") if text.text.endswith(" m"))
    scale = (numbers_in(bar.get("d"))[4] - numbers_in(bar.get("d"))[0]) / float(label[:-2])
    assert (place_of(finish) - place_of(start)) / scale == pytest.approx([4, -8], abs=0.01)
    ends = numbers_in(of_class(page, "walls")[0].get("d")).reshape(2, 2)
    assert sorted((ends - place_of(start))[:, 0] / scale) == pytest.approx([-2, 2], abs=0.01)


@pytest.mark.parametrize(("size", "page"), [((40, 10), ["297mm", "210mm"]), ((10, 40), ["210mm", "297mm"])])
def test_the_page_turns_to_fit(size, page):
    assert [plan(Level(objects=[floor(size=size)])).get(side) for side in ("width", "height")] == page


def test_each_storey_has_a_panel_and_a_ceiling_has_none():
    panels = plan(generate(4, 4, storeys=3)).findall(SVG + "g")
    assert [len(of_class(panel, "start") + of_class(panel, "finish")) for panel in panels] == [1, 0, 1]
    assert len(plan(yard(wall(), floor(y=2.5, id="roof"))).findall(SVG + "g")) == 1


def test_the_labels_of_near_pins_have_a_line_each():
    pins = [Pin((0.1 * number, 0, 0.1 * number), "#ff0000", "a note") for number in range(12)]
    page = ElementTree.fromstring(svg.write(Job(yard(), pins=pins)))
    labels = [text for text in page.iter(SVG + "text") if text.get("fill") == "#ff0000"]
    for one, other in combinations(labels, 2):
        across, down = (abs(float(one.get(axis)) - float(other.get(axis))) for axis in "xy")
        assert across > 12 or down >= float(one.get("font-size"))
    assert len(labels) == 12


def test_a_lintel_is_dashed():
    (lintel,) = of_class(plan(yard(wall(base=2.1, height=0.4))), "walls")
    assert lintel.get("stroke-dasharray")


def test_a_route_keeps_its_corners_and_is_parted_among_the_storeys(tmp_path):
    route = [(0, 0, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 2), (2, 3, 4), (0, 3, 4)]
    export(yard(floor(y=3, id="upper"), storeys=(0, 3)), tmp_path / "plan.svg", route=route)
    assert [len(line) for line in routes_in(tmp_path / "plan.svg")] == [3, 2]


def test_names_stay_text():
    page = plan(yard(presets.key((0, 0, 0), '"><a>&'), name="</title><script>x</script>\x01"))
    tags = {element.tag.removeprefix(SVG) for element in page.iter()}
    assert tags == {"svg", "title", "style", "rect", "g", "path", "text"}
    assert {'"><a>&', "</title><script>x</script> "} <= {text.text for text in page.iter(SVG + "text")}
