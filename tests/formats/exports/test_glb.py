import io
import warnings

import numpy as np
import pytest
from PIL import Image

from leveleditor import Box, Level, LevelError, LevelWarning, Rectangle, Sphere, Stairs, export, load
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.model.shapes import Motion
from tests.formats.exports.reading import LEVEL_FILES, Glb, every_field, turned, with_image
from tests.levels import wall


@pytest.fixture
def glb_of(tmp_path):
    def glb_of(*objects, level=None):
        export(level or Level(objects=objects, folder=tmp_path), tmp_path / "out.glb")
        return Glb(tmp_path / "out.glb")

    return glb_of


@pytest.mark.filterwarnings("ignore::leveleditor.LevelWarning")
@pytest.mark.parametrize("file", LEVEL_FILES, ids=lambda file: file.stem)
def test_every_mesh_is_sound_and_faces_outward(file, glb_of):
    glb = glb_of(level=load(file))
    for mesh in glb["meshes"]:
        attributes, indices = mesh["primitives"][0]["attributes"], mesh["primitives"][0]["indices"]
        points, normals = glb.array(attributes["POSITION"]), glb.array(attributes["NORMAL"])
        assert {len(glb.array(index)) for index in attributes.values()} == {len(points)}
        assert glb["accessors"][attributes["POSITION"]]["max"] == points.max(axis=0).tolist()
        assert np.linalg.norm(normals, axis=1) == pytest.approx(1, abs=1e-5)
        triangles = glb.array(indices).reshape(-1, 3)
        first, second, third = points[triangles.T]
        assert ((np.cross(second - first, third - first) * normals[triangles].sum(axis=1)).sum(axis=1) > 0).all()


def test_an_empty_level_has_no_empty_lists(glb_of):
    glb = glb_of()
    assert [node["name"] for node in glb["nodes"]] == ["Level", "Sun"]
    assert [] not in glb.values() and glb["nodes"][0]["extras"].items() >= glb["scenes"][0]["extras"].items()


def test_an_image_is_upright_and_reads_from_the_front(glb_of, tmp_path):
    glb = glb_of(with_image(wall(x=1, yaw=90), tmp_path))
    top_left = np.flatnonzero((glb.attribute("wall", "TEXCOORD_0") == 0).all(axis=1))
    assert glb.world_points("wall")[top_left] == pytest.approx(np.array([[1, 2.5, 2]]), abs=1e-6)
    assert glb.image("wall") == (tmp_path / "img" / "sand.png").read_bytes()
    assert glb.material("wall")["pbrMetallicRoughness"]["baseColorFactor"] == [1, 1, 1, 1]


def test_colours_are_linear_and_a_gradient_lies_in_the_vertices(glb_of):
    glb = glb_of(wall(color="#ff8000", opacity=0.5), wall("fading", color="#ff0000", gradient="#0000ff"))
    material = glb.material("wall")
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([1, 0.21586, 0, 0.5], abs=1e-5)
    assert (material["alphaMode"], material["doubleSided"]) == ("BLEND", True)
    is_high = glb.world_points("fading")[:, 1] > 1
    assert glb.attribute("fading", "COLOR_0").tolist() == [[1, 0, 0, 1] if high else [0, 0, 1, 1] for high in is_high]


def test_names_roles_and_groups_reach_the_nodes(glb_of):
    with pytest.warns(LevelWarning, match="img/sand.png.* cannot be read"):
        glb = glb_of(level=every_field())
    assert (glb.node("a")["name"], glb.node("a")["extras"]["properties"]) == ("Floor", {"sound": "sand"})
    assert (glb.node("b")["extras"]["role"], glb.node("b")["extras"]["keys"]) == ("door", ["red", "blue"])
    assert ("mesh" in glb.node("i"), glb.material("g")["alphaMode"]) == (False, "MASK")
    gate = next(node for node in glb["nodes"] if node["name"] == "Gate")
    assert [glb["nodes"][child] for child in gate["children"]] == [glb.node("b")]
    children = [child for node in glb["nodes"] for child in node.get("children", ())]
    assert sorted(glb["scenes"][0]["nodes"] + children) == list(range(len(glb["nodes"])))


@pytest.mark.parametrize(("name", "orientation", "size"), [("a.webp", 1, (4, 2)), ("a.jpg", 6, (2, 4))])
def test_what_engines_would_not_show_alike_becomes_a_png(glb_of, tmp_path, name, orientation, size):
    exif = Image.Exif()
    exif[0x112] = orientation
    image = Image.open(io.BytesIO(glb_of(with_image(wall(), tmp_path, name, exif=exif)).image("wall")))
    assert (image.format, image.size) == ("PNG", size)


def test_twins_share_a_mesh(glb_of):
    assert len(glb_of(*(Rectangle(position=(x, 0, 0), size=(1, 1)) for x in range(9)))["meshes"]) == 1


def shapes_under(glb, node, use):
    """Yields each collider or trigger below a node, with its own node."""
    for child in (glb["nodes"][index] for index in node.get("children", ())):
        if "shape" in (found := child.get("extensions", {}).get("OMI_physics_body", {}).get(use, {})):
            yield glb["extensions"]["OMI_physics_shape"]["shapes"][found["shape"]], child
        yield from shapes_under(glb, child, use)


def test_what_blocks_is_a_body_and_what_acts_is_a_trigger(glb_of):
    boxed = Sphere(id="boxed", radius=1, collider={"size": (1, 2, 3), "offset": (0, 1, 0)})
    others = Sphere(id="coin", role="coin", radius=0.5), Sphere(id="bush", role="decor", radius=1)
    glb = glb_of(boxed, *others, Box(id="door", role="door", size=(1, 2, 0.2)))
    found = {
        (key, use): [shape for shape, _ in shapes_under(glb, glb.node(key), use)]
        for key in ("boxed", "coin", "bush", "door")
        for use in ("collider", "trigger")
    }
    assert {key: shapes[0][shapes[0]["type"]] for key, shapes in found.items() if shapes} == {
        ("boxed", "collider"): {"size": [1, 2, 3]},
        ("coin", "trigger"): {"radius": 0.5},
        ("door", "collider"): {"size": [1, 2, 0.2]},
        ("door", "trigger"): {"size": [1.2, 2.2, 0.4]},
    }
    assert [glb["nodes"][index]["name"] for index in glb.node("door")["children"]].count("Lock") == 2


@pytest.mark.parametrize("is_one_shape", [True, False])
def test_a_ramp_lies_on_the_nose_of_every_step(glb_of, is_one_shape):
    flight = Stairs(position=(0, 0.5, 0), rotation=(0, 90, 0), size=(2, 1, 1.2), steps=4)
    glb = glb_of(Rectangle(rotation=(-90, 0, 0), size=(9, 9)), *([flight] if is_one_shape else plain_pieces(flight)))
    tops = []
    for node in (each for each in glb["nodes"] if "id" in each.get("extras", {})):
        for shape, ramp in shapes_under(glb, node, "collider"):
            if ramp["name"] == "Ramp":
                top = turned(ramp["rotation"], np.multiply(shape["box"]["size"], [0, 0.5, -0.5])) + ramp["translation"]
                tops.append(turned(node.get("rotation", [0, 0, 0, 1]), top) + node["translation"])
    noses = [[0.6 - 0.3 * step, 0.25 * (step + 1), 0] for step in range(4)]
    assert np.array(sorted(tops, key=lambda top: top[1])) == pytest.approx(np.array(noses), abs=1e-5)


@pytest.mark.parametrize("mode", ["bounce", "loop", "restart"])
@pytest.mark.parametrize(("pause", "phase"), [(0, 0), (0.5, 1.3)])
def test_an_animation_keeps_to_the_motion_of_play(glb_of, mode, pause, phase):
    motion = Motion(path=[(0, 3, 0), (2, 3, 0)], mode=mode, pause=pause, phase=phase)
    role = "hazard" if mode == "restart" else "solid"
    glb = glb_of(Box(id="a", role=role, position=(5, 0, 0), size=(1, 1, 1), motion=motion))
    (animation,) = glb["animations"]
    times, places = (glb.array(animation["samplers"][0][name]) for name in ("input", "output"))
    moved = glb["nodes"][animation["channels"][0]["target"]["node"]]
    assert animation["name"].endswith("-loop") and (np.diff(times[:, 0]) > 0).all()
    assert role == "hazard" or moved["extensions"]["OMI_physics_body"]["motion"]["type"] == "kinematic"
    for seconds in np.arange(0.11, 20, 0.37):
        found = [np.interp(seconds % times[-1, 0], times[:, 0], column) for column in places.T]
        assert found == pytest.approx(Motions([motion]).offsets_at(seconds)[0] + moved.get("translation", 0), abs=0.01)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("cart_wheel", "cart wheel"),
        ("Stone-COL_02", "Stone COL_02"),
        ("a.col", "a col"),
        ("$rigid x", " rigid x"),
        ("my_column", "my_column"),
    ],
)
def test_no_name_is_an_instruction_to_godot(glb_of, name, written):
    node = glb_of(wall(name=name)).node("wall")
    assert (node["name"], node["extras"].get("name", written)) == (written, name)


def test_lights_and_patterns_are_carried(glb_of):
    lamp = Sphere(id="lamp", role="decor", radius=0.1, glow={"color": "#ff0000", "range": 5})
    glb = glb_of(level=Level(objects=[lamp, wall(role="hazard")], environment={"sun_yaw": 90, "sun_height": 30}))
    point, sun = glb["extensions"]["KHR_lights_punctual"]["lights"]
    assert (point["color"], point["range"], sun["type"]) == ([1, 0, 0], 5, "directional")
    assert turned(glb["nodes"][-1]["rotation"], [0, 0, 1]) == pytest.approx([-0.866025, 0.5, 0], abs=1e-5)
    assert glb.material("lamp")["emissiveFactor"] == [1, 0, 0] and glb.image("wall").startswith(b"\x89PNG")


def test_exporting_a_godot_project_again_replaces_the_level_and_spares_what_was_changed(tmp_path):
    folder = tmp_path / "game"
    export(Level(name='A "b"', objects=[wall()]), folder, "godot")
    assert 'config/name="A \\"b\\""' in (folder / "project.godot").read_text()
    (folder / "player.gd").write_text("mine")
    (folder / "game.gd").unlink()
    with warnings.catch_warnings(action="error"):
        export(Level(name="New", objects=[wall("other")]), folder / "project.godot")
    assert Glb(folder / "level.glb").node("other") and '"New"' in (folder / "project.godot").read_text()
    assert (folder / "player.gd").read_text() == "mine" and (folder / "game.gd").exists()
    (folder / ".leveleditor.json").unlink()
    with pytest.raises(LevelError, match="glb: this is no export of a Godot project"):
        export(Level(), folder, "godot")
    with pytest.warns(LevelWarning, match="is your own, so it is kept"):
        export(Level(), folder, "godot", force=True)
